import ctypes
import shutil
import subprocess
import sys

import pytest

from tests.accuracy.routines import C16, C16_FAULTS, C32, C32_FAULTS, variants


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Every C routine, right and wrong."""
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    path = tmp_path_factory.mktemp("routines") / "routines.so"
    texts = variants("over", C32, C32_FAULTS) | variants("mix", C16, C16_FAULTS)
    source = "#include <stddef.h>\n#include <stdint.h>\n" + "".join(texts.values())
    subprocess.run(["cc", "-O1", "-shared", "-fPIC", "-xc", "-o", path, "-"], input=source, text=True, check=True)
    return ctypes.CDLL(str(path))
