#ifndef OPS
def D : Dialect { let name = "toy"; }
defvar p = "x";
class T_Op<string m, list<T> t = []> : Op<D, !strconcat(p, m) # "y", t>;
let a = 1 in { def T_AddOp : T_Op<m = "add", [A<"b">]> { let c = [{ } }]; } }
foreach i = {0-3} in def N#i : T_Op<"n">; /* c */
multiclass M { def A : B; } defm X : Ops<"x">;
#endif
