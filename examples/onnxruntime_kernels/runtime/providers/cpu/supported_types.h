#pragma once

using SignedTypes = TypeList<float, double, int32_t>;
using ReluTypes = boost::mp11::mp_push_back<SignedTypes, int8_t>;
