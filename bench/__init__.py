"""The benchmarks. Most people's CPUs stop at AVX2, so on a wider one they compile for that."""

import os

import llvmlite.binding as llvm

IS_WIDER_THAN_AVX2 = llvm.get_host_cpu_features().get("avx512bw", False)
if IS_WIDER_THAN_AVX2 and "NUMBA_CPU_NAME" not in os.environ:
    os.environ.update(NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+avx2,+fma,+bmi,+bmi2")
