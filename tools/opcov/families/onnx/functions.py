"""Which ops ONNX defines as functions, for a report whose declarations do not say."""

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.model.ops import OpKey

# By the first opset that has a body, as of onnx 1.22.
_NAMES = {
    9: "MeanVarianceNormalization",
    11: "DynamicQuantizeLinear Range",
    12: "Celu GreaterOrEqual LessOrEqual NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss",
    13: "Clip LogSoftmax Softmax",
    14: "HardSwish",
    15: "Bernoulli CastLike",
    16: "LeakyRelu PRelu",
    17: "BlackmanWindow HammingWindow HannWindow LayerNormalization SequenceMap",
    18: "CenterCropPad Elu GroupNormalization HardSigmoid Mish ReduceL1 ReduceL2 ReduceLogSum "
    "ReduceLogSumExp ReduceSumSquare Relu Selu Shrink Softplus Softsign ThresholdedRelu",
    20: "AffineGrid Gelu",
    23: "Attention RMSNormalization RotaryEmbedding",
    24: "Swish",
    27: "CausalConvWithState LinearAttention",
}

FUNCTION_SINCE = {
    OpKey(DEFAULT_DOMAIN, name): opset for opset, names in _NAMES.items() for name in names.split()
} | {OpKey("ai.onnx.preview", "FlexAttention"): 1}
