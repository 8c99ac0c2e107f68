"""The build back end: scikit-build-core, with NVIDIA's nvcc as a requirement where it is needed."""

import os
import sys

from scikit_build_core import build
from scikit_build_core.build import (
    build_sdist,
    get_requires_for_build_sdist,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

import nvcc_wheels

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

Settings = dict[str, str | list[str]] | None


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    compiler = nvcc_wheels.requirements(config_settings or {})
    return build.get_requires_for_build_wheel(config_settings) + compiler


def get_requires_for_build_editable(config_settings: Settings = None) -> list[str]:
    compiler = nvcc_wheels.requirements(config_settings or {})
    return build.get_requires_for_build_editable(config_settings) + compiler


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _show_nvcc_to_cmake(config_settings)
    return build.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _show_nvcc_to_cmake(config_settings)
    return build.build_editable(wheel_directory, config_settings, metadata_directory)


def _show_nvcc_to_cmake(config_settings: Settings) -> None:
    if not (needed := nvcc_wheels.requirements(config_settings or {})):
        return
    if not (nvcc := nvcc_wheels.installed_nvcc()):  # as with --no-build-isolation
        sys.exit(f"The GPU build needs nvcc: pip install '{needed[0]}'. {nvcc_wheels.WITHOUT_CUDA}")
    os.environ["CUDACXX"] = str(nvcc)
