"""The benchmarks. Most people's CPUs stop at AVX2, so on a wider one inkblit and its peers are held to that."""

import os

import llvmlite.binding as llvm

IS_WIDER_THAN_AVX2 = llvm.get_host_cpu_features().get("avx512bw", False)
IS_HELD_TO_AVX2 = IS_WIDER_THAN_AVX2 and os.environ.get("NUMBA_CPU_NAME", "haswell") == "haswell"
ONLY_AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2",
    "OPENCV_CPU_DISABLE": "AVX512-SKX,AVX512-CLX",
    "OPENCV_IPP": "avx2",
}
if IS_HELD_TO_AVX2:
    os.environ.update(ONLY_AVX2)
