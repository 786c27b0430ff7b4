include "mlir/IR/OpBase.td"

def Toy_Dialect : Dialect {
  let name = "toy";
}

class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, mnemonic, traits>;

def Toy_AddOp : Toy_Op<"add", [Commutative]>;
def Toy_MulOp : Toy_Op<"multiply", [Commutative]>;
def Toy_SortOp : Toy_Op<"sort">;
