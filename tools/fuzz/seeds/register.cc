AddBuiltin(BuiltinOperator_ADD, Register_ADD(), /* min_version */ 1, 4);
#ifdef MORE
resolver->AddCustom("Own", Register_OWN(), 2);
#endif
