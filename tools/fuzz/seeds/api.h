#define TOY_API(name, ...) int (*name)(__VA_ARGS__)
typedef void (*Logger)(const char*);
typedef struct ToyApi {
  TOY_API(Open, const char* path);
  void (*Close)(int);  // The last call.
#ifdef EXTRA
  ORT_CLASS_RELEASE(Env);
#endif
  Logger Log, Warn;
  size_t size;
} ToyApi;
