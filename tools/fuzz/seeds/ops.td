#ifndef OPS
def D : Dialect { let name = "toy"; }
defvar p = "x";
class T_Op<string m, list<T> t = []> : Op<D, !strconcat(p, m) # "y", t>;
let a = 1 in { def T_AddOp : T_Op<m = "add", [A<"b">]> { let c = [{ } }]; } }
foreach i = {0-3} in def N#i : T_Op<"n">; /* c */
multiclass M { def A : B; } defm X : Ops<"x">;
#endif
foreach a = ["F", "G"] in {
  defvar low = !tolower(a);
  foreach b = {0-1} in def A#a#b#Op : Loop_Op<low # b>;
  let x = 1 in { foreach c = !range(1, 3) in def B#a#c#Op : Loop_Op<NAME>; }
}
