"""The libraries that Rigkiln needs on Windows: where Debian has each one's source, and how little of it to build.

A source comes from Debian's stable suite, which does not move, unless only the unstable one is new enough.
"""

from dataclasses import dataclass, field

STABLE = "trixie"
UNSTABLE = "sid"


@dataclass(frozen=True)
class Source:
    package: str
    suite: str = STABLE
    folder: str = "."  # The part of the package that is wanted.


@dataclass(frozen=True)
class Library:
    name: str
    source: Source
    licences: str  # A pattern for its licence texts, within the source.
    options: str = ""  # CMake's variables, as NAME=VALUE with spaces between them.
    headers: dict[str, str] = field(default_factory=dict)  # With these, it is not built: where each pattern goes.
    bundles: dict[str, Source] = field(default_factory=dict)  # What Debian took out of the source, by its folder.
    cmake_file: str = ""  # One of ours, for a source that has none.
    appends: dict[str, str] = field(default_factory=dict)  # A line to add to a file, which need not exist, by its name.
    is_shared: bool = False


def off(prefix: str, names: str) -> str:
    return " ".join(f"{prefix}{name}=OFF" for name in names.split())


QT = "QT_UNITY_BUILD=ON QT_BUILD_EXAMPLES=OFF QT_BUILD_TESTS=OFF QT_GENERATE_SBOM=OFF CMAKE_CXX_FLAGS_RELEASE=-O1"
QT_UNUSED = (
    "concurrent dbus icu network printsupport sql xml direct2d1_1 freetype tuiotouch pdf textmarkdownreader "
    "graphicsview system_zlib mdiarea wizard style_windowsvista style_windows11 "
    "tabletevent"  # Debian takes out the header that this needs.
)
OPENEXR_NEEDS = "CMAKE_REQUIRE_FIND_PACKAGE_ZLIB=ON CMAKE_REQUIRE_FIND_PACKAGE_Imath=ON"  # Or it would download them.
OPENEXR_C = "CMAKE_C_FLAGS_RELEASE=-fpermissive"  # It hands zlib a size_t for a long, in code that we never call.
ASSIMP_IMPORTERS = " ".join(f"ASSIMP_BUILD_{name}_IMPORTER=ON" for name in ("FBX", "COLLADA", "X", "OBJ", "PLY", "STL"))

LIBRARIES = (
    Library(
        "vulkan-headers", Source("vulkan-loader", folder="vulkan-headers"), "LICENSE.md", headers={"include/*": "."}
    ),
    Library(
        "qtbase",
        Source("qt6-base", UNSTABLE),
        "LICENSES/*",
        f"{QT} QT_QMAKE_TARGET_MKSPEC=win32-g++ FEATURE_direct2d=ON {off('FEATURE_', QT_UNUSED)}",
        appends={  # A header of MinGW's has a Font too.
            "src/gui/CMakeLists.txt": "set_property(SOURCE text/qcssparser.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)"
        },
        is_shared=True,
    ),
    Library("qtsvg", Source("qt6-svg"), "LICENSES/*", QT, is_shared=True),
    Library("qtimageformats", Source("qt6-imageformats"), "LICENSES/*", QT, is_shared=True),
    Library(
        "zlib",
        Source("zlib"),
        "LICENSE",
        "ZLIB_BUILD_EXAMPLES=OFF INSTALL_INC_DIR:STRING=include/zlib",
        appends={"win32/zlib1.rc": '1 RCDATA { "zlib" }'},
    ),
    Library("libdeflate", Source("libdeflate"), "COPYING", off("LIBDEFLATE_BUILD_", "SHARED_LIB GZIP")),
    Library("imath", Source("imath"), "LICENSE.md"),
    Library(
        "openexr",
        Source("openexr"),
        "LICENSE.md",
        f"{OPENEXR_NEEDS} {OPENEXR_C} {off('OPENEXR_', 'BUILD_TOOLS INSTALL_EXAMPLES')}",
    ),
    Library(
        "onetbb", Source("onetbb"), "LICENSE.txt", off("TBB", "_TEST _STRICT MALLOC_BUILD _ENABLE_IPO"), is_shared=True
    ),
    Library("highway", Source("highway", UNSTABLE), "LICENSE*", off("HWY_ENABLE_", "CONTRIB EXAMPLES TESTS")),
    Library(
        "highway-maths", Source("highway", UNSTABLE), "LICENSE*", headers={"hwy/contrib/math/*.h": "hwy/contrib/math"}
    ),
    Library("draco", Source("draco", UNSTABLE), "LICENSE", "CMAKE_CXX_FLAGS_RELEASE=-O1 CMAKE_UNITY_BUILD=OFF"),
    Library(
        "meshoptimizer",
        Source("godot", UNSTABLE, "thirdparty/meshoptimizer"),
        "LICENSE.md",
        cmake_file="meshoptimizer.cmake",
    ),
    Library("glm", Source("glm", UNSTABLE), "copying.txt", off("GLM_BUILD_", "LIBRARY TESTS")),
    Library("cli11", Source("cli11", UNSTABLE), "LICENSE", off("CLI11_BUILD_", "TESTS EXAMPLES DOCS")),
    Library("xxhash", Source("xxhash"), "LICENSE", headers={"xxhash.h": "."}),
    Library(
        "assimp",
        Source("assimp", UNSTABLE),
        "LICENSE",
        f"{ASSIMP_IMPORTERS} ASSIMP_NO_EXPORT=ON ASSIMP_BUILD_MINIZIP=ON CMAKE_CXX_FLAGS_RELEASE=-O1 "
        + off("ASSIMP_", "BUILD_ALL_IMPORTERS_BY_DEFAULT BUILD_TESTS BUILD_ZLIB WARNINGS_AS_ERRORS"),
        appends={  # RapidJSON's last release has a faulty template, which is never used.
            "code/CMakeLists.txt": "set_property(SOURCE AssetLib/glTFCommon/glTFCommon.cpp "
            "PROPERTY COMPILE_OPTIONS -fpermissive)"
        },
        bundles={
            "contrib/pugixml": Source("pugixml"),
            "contrib/rapidjson": Source("rapidjson"),
            "contrib/stb": Source("libstb"),
            "contrib/unzip": Source("zlib", folder="contrib/minizip"),
            "contrib/utf8cpp": Source("utfcpp"),
        },
    ),
)
