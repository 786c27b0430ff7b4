namespace lists {
using Floats = TypeList<float, MLFloat16>;
using Wide = boost::mp11::mp_push_back<Floats, double>;
#if !defined(DISABLE_FLOAT8_TYPES)
using Newest = boost::mp11::mp_push_back<Floats, Float8E5M2>;
#else
using Newest = Floats;
#endif
}
using Mask = uint32_t;
#define SMALL int8_t, \
   uint8_t

namespace OnnxOperatorSet7 { static const int sc_sinceVer_Abs = 6; }
namespace OnnxOperatorSet13 { static const int sc_sinceVer_Abs = 13, sc_sinceVer_Size = 13; }
