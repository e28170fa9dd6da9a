// Usage: add_bytecode FILE.qsb
// Compiles the HLSL in one of Qt's shader packs with Windows' own FXC, and adds the result to the pack. Qt would
// otherwise do so at each start, which takes a crowd's shaders many seconds. Qt's `qsb --fxc` needs the Windows SDK's
// program, and drops the HLSL.

#include <d3dcompiler.h>
#include <rhi/qshader.h>
#include <wrl/client.h>

#include <QFile>
#include <QSaveFile>

#include <iostream>
#include <map>

namespace {

QByteArray bytesOf(ID3DBlob* blob) {
    return blob == nullptr ? QByteArray()
                           : QByteArray(static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize());
}

} // namespace

int main(int argc, char** argv) {
    QFile input(argc == 2 ? QString::fromUtf8(argv[1]) : QString());
    QShader shader = QShader::fromSerialized(input.open(QIODevice::ReadOnly) ? input.readAll() : QByteArray());
    input.close();
    const QShaderKey textKey(QShader::HlslShader, 50);
    const QShaderCode text = shader.shader(textKey);
    const std::map<QShader::Stage, const char*> profiles{
        {QShader::VertexStage, "vs_5_0"}, {QShader::FragmentStage, "ps_5_0"}, {QShader::ComputeStage, "cs_5_0"}};
    Microsoft::WRL::ComPtr<ID3DBlob> code;
    Microsoft::WRL::ComPtr<ID3DBlob> messages;
    if (FAILED(D3DCompile(text.shader().constData(), text.shader().size(), argv[argc - 1], nullptr, nullptr,
                          text.entryPoint().constData(), profiles.at(shader.stage()), 0, 0, &code, &messages))) {
        std::cerr << argv[argc - 1] << ": error: FXC refuses it\n" << bytesOf(messages.Get()).constData();
        return 1;
    }
    const QShaderKey codeKey(QShader::DxbcShader, 50);
    shader.setShader(codeKey, {bytesOf(code.Get()), text.entryPoint()});
    shader.setResourceBindingMap(codeKey, shader.nativeResourceBindingMap(textKey));
    QSaveFile output(input.fileName());
    return output.open(QIODevice::WriteOnly) && output.write(shader.serialized()) > 0 && output.commit() ? 0 : 1;
}
