//! An excerpt of a binding in the style of the `ort` crate. It is read, and not compiled.

pub struct Compiler(*mut sys::OrtModelCompilationOptions);

impl Compiler {
    pub fn new(env: &Env, options: &SessionOptions) -> Result<Self> {
        let mut raw = ptr::null_mut();
        ortsys![@compile:
            unsafe CreateModelCompilationOptionsFromSessionOptions(env.0, options.0, &mut raw)?
        ];
        Ok(Self(raw))
    }

    pub fn compile(self, env: &Env, input: &CStr, output: &CStr) -> Result<()> {
        ortsys![@compile: unsafe ModelCompilationOptions_SetInputModelPath(self.0, input.as_ptr())?];
        ortsys![@compile: unsafe ModelCompilationOptions_SetOutputModelPath(self.0, output.as_ptr())?];
        // A comment is not use: ortsys![@compile: unsafe ModelCompilationOptions_SetFlags(self.0, 0)?];
        ortsys![@compile: unsafe CompileModel(env.0, self.0)?];
        Ok(())
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        ortsys![@compile: unsafe ReleaseModelCompilationOptions(self.0)];
    }
}
