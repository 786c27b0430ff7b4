"""Examples of what ONNX's node tests leave out, with answers from the specification."""

import math

import numpy as np
from onnx import numpy_helper

from opcov.families.onnx.probing.example import Example, Port, port, words

_IMAGE = [[[[1, 2], [3, 4]]]]
_DOUBLED = np.kron(_IMAGE, np.ones((2, 2)))
_ROWS = [[1, 2], [4, 1], [3, 4]]
_CERTAIN = port([[0, 1, 1], [1, 0, 0]])
_LETTERS = [b"a", b"b", b"c"]


def _before_13(answer: np.ndarray) -> list[Example]:
    """Until then, the axis of a softmax split the tensor into a matrix."""
    return [Example([port(_LOGITS.reshape(2, 2, 2))], [port(answer.reshape(2, 2, 2))], version=11)]


_LOGITS = np.array([[1, 2, 4, 3], [3, 0, 1, 2]])
_SHARES = np.exp(_LOGITS) / np.exp(_LOGITS).sum(axis=1, keepdims=True)


def _random(**attributes: float) -> tuple[list[Example], list[Example]]:
    """A distribution so narrow that every draw is 4, within the tolerance."""
    draws = port(np.full((2, 3), 4))
    like = Example([port(np.ones((2, 3)))], [draws], attributes)
    return [Example([], [draws], {"shape": [2, 3], **attributes})], [like]


def _classifier(scores: object, ints: str, **attributes: object) -> list[Example]:
    """Of three classes, the rows are of the second, the first and the third."""
    return [
        Example([port(_ROWS)], [port([2, 1, 3], name), port(scores)], {key: labels, **attributes})
        for name, key, labels in (
            ("int64", f"classlabels_{ints}", [1, 2, 3]),
            ("string", "classlabels_strings", _LETTERS),
        )
    ]


# Its leaves 2, 4 and 3 take the three rows.
_TREE = {
    "nodes_treeids": [0] * 5,
    "nodes_nodeids": [0, 1, 2, 3, 4],
    "nodes_modes": [b"BRANCH_GT", b"BRANCH_LEQ", b"LEAF", b"LEAF", b"LEAF"],
    "nodes_featureids": [0, 1, 0, 0, 0],
    "nodes_values": [2.5, 2.5, 0.0, 0.0, 0.0],
    "nodes_truenodeids": [1, 4, 0, 0, 0],
    "nodes_falsenodeids": [2, 3, 0, 0, 0],
    "nodes_missing_value_tracks_true": [0] * 5,
}
_LEAVES = {"treeids": [0] * 3, "nodeids": [2, 4, 3]}
_NORMAL, _UNIFORM = _random(mean=4.0, scale=1e-5), _random(low=4.0, high=4.002)

EXAMPLES: dict[str, list[Example]] = {
    "Bernoulli": [Example([_CERTAIN], [_CERTAIN])],
    "GlobalLpPool": [Example([port([[[[3, 4]], [[6, 8]]]])], [port([[[[5]], [[10]]]])])],
    "Hardmax": _before_13(_LOGITS.max(axis=1, keepdims=True) == _LOGITS),
    "LogSoftmax": _before_13(np.log(_SHARES)),
    "MaxRoiPool": [
        Example(
            [port(np.arange(16).reshape(1, 1, 4, 4)), port([[0, 0, 0, 3, 3]])],
            [port([[[[5, 7], [13, 15]]]])],
            {"pooled_shape": [2, 2]},
        )
    ],
    "MeanVarianceNormalization": [
        Example([port([[1, 3], [8, 4]])], [port([[-1, 1], [1, -1]])], {"axes": [1]})
    ],
    "Multinomial": [
        Example([port([[-99, 0, -99], [-99, -99, 0]])], [port([[1], [2]], "int32")]),
    ],
    "Pad": [Example([port(_ROWS)], [port(np.pad(_ROWS, 1))], {"paddings": [1] * 4}, version=1)],
    "RandomNormal": _NORMAL[0],
    "RandomNormalLike": _NORMAL[1],
    "RandomUniform": _UNIFORM[0],
    "RandomUniformLike": _UNIFORM[1],
    "Resize": [
        Example([port(_IMAGE), port([1, 1, 2, 2])], [port(_DOUBLED)], version=10),
        Example(
            [
                port(np.arange(9).reshape(1, 1, 3, 3)),
                port([0, 0, 0.5, 0.5, 1, 1, 1, 1]),
                None,
                port([1, 1, 2, 2], "int64"),
            ],
            [port([[[[4, 5], [7, 8]]]])],
            {"coordinate_transformation_mode": b"tf_crop_and_resize"},
            version=19,
        ),
    ],
    "Scatter": [
        Example(
            [port([[1, 2], [3, 4]]), port([[1, 0]], "int64"), port([[5, 6]])],
            [port([[1, 6], [5, 4]])],
        )
    ],
    "Softmax": _before_13(_SHARES),
    "Tile": [Example([port(_ROWS), port(2), port(1)], [port(np.tile(_ROWS, 2))], version=1)],
    "Upsample": [
        Example([port(_IMAGE)], [port(_DOUBLED)], {"height_scale": 2.0, "width_scale": 2.0}, 1)
    ],
    # The domain ai.onnx.ml.
    "ArrayFeatureExtractor": [Example([port(_ROWS), port([1], "int64")], [port([[2], [1], [4]])])],
    "CategoryMapper": [
        Example([given], [wanted], {"cats_int64s": [1, 2, 3], "cats_strings": _LETTERS})
        for given, wanted in (
            (words("c", "a"), port([3, 1], "int64")),
            (port([3, 1], "int64"), words("c", "a")),
        )
    ],
    "FeatureVectorizer": [
        Example([port([[1, 2]]), port([[3]])], [port([[1, 2, 3]])], {"inputdimensions": [2, 1]})
    ],
    "Imputer": [
        Example(
            [port([[1, 2], [4, 1]], name)],
            [port([[7, 2], [4, 7]], name)],
            {f"imputed_value_{name}s": [kind(7)], f"replaced_value_{name}": kind(1)},
        )
        for name, kind in (("float", float), ("int64", int))
    ],
    "LinearClassifier": _classifier(
        [[1, 2, -2], [4, 1, 2], [3, 4, 6]],
        "ints",
        coefficients=[1.0, 0.0, 0.0, 1.0, 2.0, 2.0],
        intercepts=[0.0, 0.0, -8.0],
    ),
    "LinearRegressor": [
        Example(
            [port(_ROWS)],
            [port([[9], [12], [19]])],
            {"coefficients": [2.0, 3.0], "intercepts": [1.0]},
        )
    ],
    "Normalizer": [
        Example([port([[3, 4], [6, 8]])], [port(np.divide([[3, 4]] * 2, by))], {"norm": norm})
        for norm, by in ((b"MAX", 4), (b"L1", 7), (b"L2", 5))
    ],
    "OneHotEncoder": [
        Example([port([3, 1], name)], [port([[0, 0, 1], [1, 0, 0]])], categories)
        for name, categories in (
            ("int64", {"cats_int64s": [1, 2, 3]}),
            ("string", {"cats_strings": _LETTERS}),
        )
    ],
    # What the scores of a classifier with support vectors mean is not specified.
    "SVMClassifier": [
        Example(
            [port(_ROWS)],
            [port([2, 1, 2], name), port(np.zeros((3, 2)))._replace(slack=math.inf)],
            {
                key: labels,
                "support_vectors": [1.0, 0.0, 0.0, 1.0],
                "vectors_per_class": [1, 1],
                "coefficients": [1.0, -1.0],
                "rho": [0.0],
                "kernel_params": [0.0, 0.0, 0.0],
            },
        )
        for name, key, labels in (
            ("int64", "classlabels_ints", [1, 2]),
            ("string", "classlabels_strings", _LETTERS[:2]),
        )
    ],
    "SVMRegressor": [
        Example(
            [port(_ROWS)],
            [port([[8], [11], [18]])],
            {
                "n_supports": 2,
                "support_vectors": [1.0, 0.0, 0.0, 1.0],
                "coefficients": [2.0, 3.0],
                "rho": [0.0],
                "kernel_params": [0.0, 0.0, 0.0],
            },
        )
    ],
    "Scaler": [
        Example(
            [port(_ROWS)],
            [port([[0, 0], [6, -3], [4, 6]])],
            {"offset": [1.0, 2.0], "scale": [2.0, 3.0]},
        )
    ],
    "TreeEnsemble": [
        Example(
            [port(_ROWS)],
            [port([[5], [6], [6]])],
            {
                **{key: [0] for key in ("tree_roots", "nodes_featureids", "nodes_truenodeids")},
                **{f"nodes_{key}": [1] for key in ("falsenodeids", "trueleafs", "falseleafs")},
                "nodes_modes": numpy_helper.from_array(np.uint8([0])),
                "nodes_splits": numpy_helper.from_array(np.float32([2.5])),
                "leaf_weights": numpy_helper.from_array(np.float32([5, 6])),
                "leaf_targetids": [0, 0],
                "n_targets": 1,
            },
        )
    ],
    "TreeEnsembleClassifier": _classifier(
        [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
        "int64s",
        **_TREE,
        **{f"class_{key}": each for key, each in _LEAVES.items()},
        class_ids=[1, 0, 2],
        class_weights=[1.0] * 3,
    ),
    "TreeEnsembleRegressor": [
        Example(
            [port(_ROWS)],
            [port([[5], [6], [7]])],
            _TREE
            | {f"target_{key}": each for key, each in _LEAVES.items()}
            | {"n_targets": 1, "target_ids": [0] * 3, "target_weights": [5.0, 6.0, 7.0]},
        )
    ],
    "ZipMap": [
        Example(
            [port(_ROWS)],
            [
                Port(
                    f"seq(map({key}, float))",
                    [dict(zip(keys, np.float32(row), strict=True)) for row in _ROWS],
                )
            ],
            {f"classlabels_{key}s": keys},
        )
        for key, keys in (("int64", [1, 2]), ("string", ["a", "b"]))
    ],
}
