"""Writing an ONNX graph whose weights go straight to a file, so that a large model is never whole in memory."""

from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_OWN_OPERATORS = ("FusedMatMul", "MatMulIntegerToFloat")
_PAGE = 1 << 16  # the runtime maps a weight into memory only if it starts on a page
_INLINE_BYTES = 1 << 14


class Graph:
    """Values are named by strings. `graph.Add(a, b)` adds that ONNX operator, and names its result."""

    def __init__(self, path: Path, *, int8: bool) -> None:
        self._path, self._int8 = path, int8
        self._weights = path.with_suffix(".weights")
        self._names = map("v{}".format, count())
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: list[Any] = []
        self._rounded: dict[str, tuple[str, str]] = {}

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        def add(*inputs: Any, results: int = 1, **attributes: Any) -> Any:
            names = [next(self._names) for _ in range(results)]
            given = [each if isinstance(each, str) else self.constant(each) for each in inputs]
            domain = "com.microsoft" if operator in _OWN_OPERATORS else ""
            self._nodes.append(helper.make_node(operator, given, names, domain=domain, **attributes))
            return names if results > 1 else names[0]

        return add

    def input(self, name: str, dtype: type, *shape: int | str | None) -> str:
        self._inputs.append(
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
        )
        return name

    def constant(self, value: Any) -> str:
        array, name = np.asarray(value, np.float32 if isinstance(value, float) else None), next(self._names)
        if array.nbytes < _INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        with self._weights.open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            place = {"location": self._weights.name, "offset": file.tell(), "length": array.nbytes}
            file.write(array.tobytes())
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        for key, setting in place.items():
            tensor.external_data.add(key=key, value=str(setting))
        self._constants.append(tensor)
        return name

    def rows(self, table: np.ndarray, indices: str) -> str:
        stored = table.astype(np.float16) if self._int8 else table
        return self.Cast(self.Gather(stored, indices), to=TensorProto.FLOAT)

    def linear(self, x: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        """`x @ weight.T + bias`. In int8 each token has its own scale: T5 has a few with huge activations."""
        if self._int8:
            scales = int8_scales(weight)
            rounded = np.rint(weight / scales[:, None]).astype(np.int8).T
            if x not in self._rounded:
                largest = self.Max(self.ReduceMax(self.Abs(x), [1]), 1e-20)
                self._rounded[x] = self.QuantizeLinear(self.Div(x, largest), 1 / 127, np.uint8(128)), largest
            unsigned, largest = self._rounded[x]
            product = self.Mul(self.MatMulIntegerToFloat(unsigned, rounded, 1 / 127, scales, np.uint8(128)), largest)
        else:
            product = self.MatMul(x, weight.T)
        return product if bias is None else self.Add(product, bias)

    def save(self, outputs: Mapping[str, str]) -> None:
        renamed = {value: name for name, value in outputs.items()}
        for node in self._nodes:
            for names in node.input, node.output:
                names[:] = [renamed.get(name, name) for name in names]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self._nodes, self._path.stem, self._inputs, results, self._constants)
        operators = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        self._path.write_bytes(helper.make_model(graph, opset_imports=operators, ir_version=10).SerializeToString())


def int8_scales(weight: np.ndarray) -> np.ndarray:
    """For each row, the step at which it is rounded to int8.

    An x86 CPU without VNNI adds the products of each two neighbouring weights in 16 bits, and silently clips the sum.
    An activation is at most 255, so the sum is exact if the two rounded weights add up to no more than 128.
    """
    pairs = weight[:, :-1:2] + weight[:, 1::2]
    return np.maximum(np.abs(weight).max(1), np.abs(pairs).max(1, initial=0)).clip(1e-12) / 127
