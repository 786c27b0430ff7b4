#define CHECK(call) if (int e = api->call) return e
#define LATER(name) toy()->name()
struct Holder { const ToyApi* table_; };
int Run(const ToyApi& given, Holder h) {
  const ToyApi* api = GetToyApi();
  auto& copy = *api;
  CHECK(Open("a"));
#if VERBOSE
  (*api).Log("b"); h.table_->Warn;
#endif
  TOY_CALL(Close, 1);
  return static_cast<const ToyApi*>(p)->Close(copy.size);
}
