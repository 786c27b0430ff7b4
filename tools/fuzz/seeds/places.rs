match node.op() {
    x @ ("Add" | "Mul") => { reg.put("Abs", x) }
    Op::Conv(_) => return Err(Unimplemented),
}
