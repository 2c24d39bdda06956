"""What `inkblit.jit` assumes of Numba's private parts. A failure here names what a new Numba has changed."""

import inspect
import math
import pkgutil
import threading
from operator import attrgetter

import numba
import numpy as np
import pytest
from llvmlite import binding, ir
from numba import types
from numba.core import caching, cgutils, codegen, compiler
from numba.core.codegen import JitEngine
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import builtin_registry
from numba.experimental import jitclass
from numba.extending import intrinsic, overload, overload_method

from inkblit.jit import inlining, pipeline, primitives

INT = (numba.int64,)
CALLS = {
    "numba.core.base:BaseContext.add_linking_libs": "self libs",
    "numba.core.base:BaseContext.call_internal_no_propagate": "self builder fndesc sig args",
    "numba.core.base:BaseContext.cast": "self builder val fromty toty",
    "numba.core.base:BaseContext.compile_subroutine": "self builder impl sig",
    "numba.core.base:BaseContext.get_constant_null": "self ty",
    "numba.core.base:BaseContext.get_dummy_value": "self",
    "numba.core.base:BaseContext.get_python_api": "self builder",
    "numba.core.base:BaseContext.get_value_type": "self ty",
    "numba.core.base:BaseContext.insert_const_string": "self mod string",
    "numba.core.base:BaseContext.make_array": "self typ",
    "numba.core.caching:Cache._load_overload": "self sig target_context",
    "numba.core.caching:Cache._save_overload": "self sig data",
    "numba.core.caching:IndexDataCacheFile.load": "self key",
    "numba.core.caching:IndexDataCacheFile.save": "self key data",
    "numba.core.caching:_CacheLocator.from_function": "py_func py_file",
    "numba.core.callconv:CPUCallConv.return_user_exc": "self builder exc exc_args",
    "numba.core.cgutils:alloca_once": "builder ty",
    "numba.core.cgutils:alloca_once_value": "builder value",
    "numba.core.cgutils:for_range": "builder count",
    "numba.core.cgutils:get_or_insert_function": "module fnty name",
    "numba.core.cgutils:is_null": "builder val",
    "numba.core.cgutils:memset": "builder ptr size value",
    "numba.core.cgutils:pack_array": "builder values ty",
    "numba.core.cgutils:raw_memmove": "builder dst src count itemsize",
    "numba.core.cgutils:unpack_tuple": "builder tup count",
    "numba.core.codegen:JITCodeLibrary": "codegen name",
    "numba.core.compiler:compile_extra": (
        "typingctx targetctx func args return_type flags locals library pipeline_class"
    ),
    "numba.core.compiler:DefaultPassBuilder.define_nopython_pipeline": "state",
    "numba.core.pythonapi:PythonAPI.err_set_string": "self exctype msg",
    "numba.core.pythonapi:PythonAPI.err_write_unraisable": "self obj",
    "numba.core.pythonapi:PythonAPI.get_c_object": "self name",
    "numba.core.pythonapi:PythonAPI.get_null_object": "self",
    "numba.core.pythonapi:PythonAPI.gil_ensure": "self",
    "numba.core.pythonapi:PythonAPI.gil_release": "self gil",
    "numba.core.serialize:dumps": "obj",
    "numba.core.typing.templates:make_intrinsic_template": "handle defn name prefer_literal kwargs",
    "numba.misc.appdirs:AppDirs": "appname appauthor",
}


def double(x):
    return 2 * x


def compiled(**options):
    dispatcher = numba.njit(double, **options)
    dispatcher.compile(INT)
    return dispatcher.overloads[INT]


def spy(monkeypatch, owner, name):
    """The list that gets the arguments of each call."""
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or original(*arguments))
    return calls


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return caching.FunctionCache(double)


@pytest.mark.parametrize("name", CALLS)
def test_a_private_call_starts_with_these_parameters(name):
    expected = CALLS[name].split()
    assert list(inspect.signature(pkgutil.resolve_name(name)).parameters)[: len(expected)] == expected


def test_a_compile_result_has_an_entry_point_and_an_address():
    result = compiled()
    assert result.entry_point(21) == 42
    assert result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def test_the_leaf_options_leave_out_wrappers_and_reference_counts():
    result = compiled(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
    assert [function.name for function in result.library.get_defined_functions()] == [result.fndesc.llvm_func_name]
    assert not result.target_context.enable_nrt


@pytest.mark.parametrize(
    "name", ["no_compile", "no_cpython_wrapper", "no_cfunc_wrapper", "forceinline", "nrt", "error_model"]
)
def test_the_compiler_has_this_flag(name):
    assert name in compiler.Flags.options


def test_a_library_is_finished_in_the_three_steps_that_inlining_replaces(monkeypatch):
    target = cpu_target.target_context.codegen()
    library, module = codegen.JITCodeLibrary(target, "steps"), ir.Module()
    steps = [
        spy(monkeypatch, library, name)
        for name in ("_optimize_functions", "_optimize_final_module", "_finalize_final_module")
    ]
    with global_compiler_lock:
        library.add_ir_module(module)
        library.finalize()
    assert [len(calls) for calls in steps] == [1, 1, 1]
    assert library._finalized is True
    assert library._codegen._data_layout == str(target.target_data)


@pytest.mark.parametrize("x", [3, -7, 2.5, -2.5, math.inf])
def test_the_lean_compiler_keeps_the_meaning_of_builtins(x):
    def function(x):
        return min(x, 1), max(x, -3, -1), int(max(min(x, 9), -9)), min(x, math.nan), max(math.nan, x)

    np.testing.assert_equal(numba.njit(function, pipeline_class=pipeline.LeanCompiler)(x), function(x))


def test_the_lean_compiler_optimises_with_its_own_library():
    assert isinstance(compiled(pipeline_class=pipeline.LeanCompiler).library, pipeline.Library)


def test_an_inlined_helper_gets_no_machine_code_and_leaves_no_call():
    helper = inlining.inlined(double)
    caller = numba.njit("int64(int64)")(lambda x: helper(x))
    assert caller(21) == 42
    library = inlining._compiled(double, INT).library
    assert not library.get_pointer_to_function(next(library.get_defined_functions()).name)
    result = caller.overloads[INT]
    assert " call " not in str(result.library.get_function(result.fndesc.llvm_func_name))


def test_star_arguments_reach_an_intrinsic_as_one_tuple():
    @intrinsic
    def last(typing, *kinds):
        def write(context, builder, signature, arguments):
            assert len(arguments) == 1
            return cgutils.unpack_tuple(builder, arguments[0])[-1]

        return kinds[-1](types.StarArgTuple.from_types(kinds)), write

    assert numba.njit(lambda x: last(x, x + 1))(41) == 42


def test_an_intrinsic_can_prefer_literals():
    @primitives.generic
    def known(typing, kind):
        return types.int64(kind), lambda *_: primitives.I64(kind.literal_value)

    assert numba.njit(lambda: known(42))() == 42


def test_a_loop_has_an_index_and_an_array_is_a_tuple():
    @primitives.primitive(types.UniTuple(types.int64, 2))
    def with_last_index(builder, pair):
        last = primitives.on_stack(builder, primitives.I64)
        with primitives.repeat(builder, 5) as loop:
            builder.store(loop.index, last)
        return primitives.pack(builder, [pair[1], builder.load(last)])

    assert numba.njit(lambda: with_last_index((True, numba.int8(-3))))() == (-3, 4)


def test_the_calling_convention_starts_with_two_outputs():
    function = cpu_target.target_context.call_conv.get_function_type(types.none, INT)
    assert [isinstance(kind, ir.PointerType) for kind in function.args] == [True, True, False]


def test_the_magic_tuple_ends_with_the_cpus_features():
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    assert all(feature[0] in "+-" for feature in features.split(",") if feature)


def test_the_compiler_lock_is_reentrant_and_stops_a_compile():
    other = threading.Thread(target=compiled)
    with global_compiler_lock:
        compiled()
        other.start()
        other.join(0.2)
        assert other.is_alive()
    other.join()


def test_a_call_compiles_through_compile_for_args(monkeypatch):
    dispatcher = numba.njit(double)
    calls = spy(monkeypatch, dispatcher, "_compile_for_args")
    assert dispatcher(21) == 42
    assert calls == [(21,)]


def test_llvm_calls_back_only_inside_finalize_object(monkeypatch):
    cpu_target.target_context.refresh()
    callbacks = spy(monkeypatch, binding.ExecutionEngine, "_find_module_ptr")  # both callbacks start with this
    finalize, outside = JitEngine.finalize_object, []

    def counted(engine):
        outside.extend(callbacks)
        finalize(engine)
        assert callbacks
        callbacks.clear()

    monkeypatch.setattr(JitEngine, "finalize_object", counted)
    compiled()
    assert outside + callbacks == []


def test_a_dispatcher_goes_through_its_cache_and_that_through_its_key_and_file(monkeypatch, cache):
    dispatcher = numba.njit(double)
    dispatcher._cache = cache
    keys, loads, saves = (spy(monkeypatch, cache, name) for name in ("_index_key", "load_overload", "save_overload"))
    reads, writes = (spy(monkeypatch, cache._cache_file, name) for name in ("load", "save"))
    dispatcher.compile(INT)
    assert keys == [(INT, cpu_target.target_context.codegen())] * 2
    assert loads == [(INT, cpu_target.target_context)]
    assert saves == [(INT, dispatcher.overloads[INT])]
    assert (len(reads), len(writes)) == (1, 1)
    assert isinstance(reads[0][0], tuple)


def test_a_cache_knows_its_function_and_names_its_files_by_a_pattern(tmp_path, cache):
    assert cache._py_func is double
    cache._cache_file._data_name_pattern = f"{cache._impl.filename_base}.ours.{{number}}.nbc"
    dispatcher = numba.njit(double)
    dispatcher._cache = cache
    dispatcher.compile(INT)
    assert len(list(tmp_path.glob("*/*double*.ours.1.nbc"))) == 1


def test_a_cache_takes_its_folder_from_its_locator_classes():
    assert caching.FunctionCache._impl_class is caching.CompileResultCacheImpl
    assert caching.UserWideCacheLocator in caching.CompileResultCacheImpl._locator_classes
    assert caching._CacheLocator.__abstractmethods__ == {"get_cache_path", "get_disambiguator", "get_source_stamp"}


def test_gufuncs_share_the_cache_class():
    assert issubclass(pkgutil.resolve_name("numba.np.ufunc.wrappers:GufWrapperCache"), caching.Cache)


def test_a_common_symbol_reaches_the_final_module_of_a_callers_caller():
    @intrinsic
    def mark(typing):
        def codegen(context, builder, signature, arguments):
            symbol = ir.GlobalVariable(builder.module, ir.IntType(8), "a_mark")
            symbol.linkage, symbol.initializer = "common", ir.IntType(8)(0)
            return context.get_dummy_value()

        return types.none(), codegen

    inner = numba.njit(lambda: mark())
    outer = numba.njit("void()")(lambda: inner())
    library = outer.overloads[()].library
    library._ensure_finalized()
    assert "a_mark" in [symbol.name for symbol in library._final_module.global_variables]


def test_overloads_are_listed_with_their_functions():
    def target(): ...

    function, method = overload(target)(lambda: None), overload_method(types.Opaque("unused"), "name")(lambda x: None)
    listed = [template for template in builtin_registry.functions if template.key is target]
    assert [template._overload_func for template in listed] == [function]
    assert attrgetter("_attr", "_overload_func")(builtin_registry.attributes[-1]) == ("name", method)


@pytest.mark.parametrize("decorator", [numba.njit, numba.vectorize, intrinsic])
def test_a_decorator_keeps_its_function_as_wrapped(decorator):
    assert inspect.unwrap(decorator(double)) is double


def test_a_jitclass_keeps_its_methods_in_its_type():
    @jitclass([])
    class Chip:
        def __init__(self): ...

    kind = vars(Chip)["class_type"]
    assert isinstance(kind, types.ClassType)
    assert list(kind.jit_methods) == ["__init__"]
    assert (kind.jit_props, kind.jit_static_methods, kind.struct) == ({}, {}, {})
    assert vars(kind.instance_type)["class_type"] is kind


def test_a_function_type_keeps_its_templates_key():
    assert vars(cpu_target.typing_context.resolve_value_type(len))["typing_key"] is len
