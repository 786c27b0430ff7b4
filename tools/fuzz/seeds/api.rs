/* A /* nested */ comment. */
#[repr(C)]
pub struct ToyApi<'a> {
    pub Open: Option<unsafe extern "C" fn(path: *const c_char) -> i32>,
    pub(crate) r#Close: fn(i32),
    size: usize,
}
