// Compiles HLSL files with Microsoft's FXC, as Qt does when it first uses a shader on Direct3D 11 or 12.
// Usage: compile.exe COMPILER.dll PROFILE FILE [PROFILE FILE]...
// It prints a line for each file, with the compiler's errors, and exits with 1 if any file fails.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <windows.h>

static int compile(pD3DCompile compiler, const char* profile, const char* path) {
    static char source[1 << 20];
    FILE* file = fopen(path, "rb");
    if (file == NULL) {
        printf("FAILED %s: cannot open it\n", path);
        return 0;
    }
    const size_t length = fread(source, 1, sizeof(source), file);
    fclose(file);

    ID3DBlob* code = NULL;
    ID3DBlob* messages = NULL;
    if (SUCCEEDED(compiler(source, length, path, NULL, NULL, "main", profile, 0, 0, &code, &messages))) {
        printf("ok %s\n", path);
        return 1;
    }
    printf("FAILED %s\n%s\n", path, messages != NULL ? (const char*)ID3D10Blob_GetBufferPointer(messages) : "");
    return 0;
}

int main(int argc, char** argv) {
    const HMODULE library = argc > 1 ? LoadLibraryA(argv[1]) : NULL;
    const pD3DCompile compiler =
        library != NULL ? (pD3DCompile)(void (*)(void))GetProcAddress(library, "D3DCompile") : NULL;
    if (compiler == NULL) {
        printf("cannot load the compiler\n");
        return 2;
    }
    int passed = 1;
    for (int i = 2; i + 1 < argc; i += 2) {
        passed &= compile(compiler, argv[i], argv[i + 1]);
    }
    return passed ? 0 : 1;
}
