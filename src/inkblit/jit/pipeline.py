"""Numba's compiler, without the steps that are for arrays, closures and reference counts."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils, codegen, compiler, compiler_machinery, ir, typed_passes, untyped_passes
from numba.extending import intrinsic


class Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Numba optimises three times, so as to prune reference counts in between. This optimises once."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


def _extreme(beats: Callable[[Any, Any], bool]) -> Any:
    def define(typing: Any, *kinds: Any) -> Any:
        kind = typing.unify_types(*map(types.unliteral, kinds))

        def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, args[0]), kinds, strict=True)
            compare = context.get_function(beats, types.boolean(kind, kind))
            values = [context.cast(builder, value, own, kind) for value, own in given]
            return functools.reduce(lambda best, x: builder.select(compare(builder, (x, best)), x, best), values)

        return kind(types.StarArgTuple.from_types(kinds)), write

    return intrinsic(define)


_DIRECT = (min, _extreme(operator.lt)), (max, _extreme(operator.gt)), (int, types.int64)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _DirectBuiltins(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """Numba would compile a function for each of these, for every mix of types. `int` becomes int64."""

    _name = "inkblit_direct_builtins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                if isinstance(name := assignment.value, ir.Global):
                    name.value = next((ours for builtin, ours in _DIRECT if builtin is name.value), name.value)
        return True


class LeanCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        state, needless = self.state, (untyped_passes.InlineClosureLikes, typed_passes.NopythonRewrites)
        if state.library is None:
            state.library = Library(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.enable_object_caching()
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.passes = [each for each in pipeline.passes if each[0] not in needless]
        pipeline.add_pass_after(_DirectBuiltins, untyped_passes.IRProcessing)
        pipeline.finalize()
        return [pipeline]
