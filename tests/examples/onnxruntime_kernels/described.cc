MY_KERNEL("Relu", 6, 12, float, int8_t);
AddBuiltin(BuiltinOperator_ADD, Register_ADD(), 1, 4);
