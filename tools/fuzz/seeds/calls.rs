macro_rules! toy { ($m:ident) => { api().$m }; }
fn run(api: &ToyApi) -> Result<(), E> {
    toy![unsafe Open(r#"a"#)?];
    toy![@toy: Close('c')];
    let table: *const ToyApi = toy_api()?;
    unsafe { (*table).Log.unwrap()(b"x") };
    (api.Warn)(|x| x..=1)
}
