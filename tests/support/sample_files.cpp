#include "tests/support/sample_files.h"

namespace rigkiln::test {

FbxBuilder skinnedFbx(const QString& skinRecords) {
    FbxBuilder file;
    const int skin = file.add("Deformer", "skin", "Skin", FbxBuilder::geometry, skinRecords);
    for (const bool turns : {false, true}) {
        const int bone = file.model(turns ? "turns" : "stays");
        file.connect(bone,
                     file.add("Deformer", "", "Cluster", skin,
                              FbxBuilder::array("Indexes", "0,1,2") + FbxBuilder::array("Weights", "0.5,0.5,0.5") +
                                  FbxBuilder::array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1")));
        file.animate(bone, "Lcl Rotation", "Z", {{0, 0}, {1, turns ? 90.0 : 0.0}});
    }
    return file;
}

FbxBuilder morphingFbx(int shapes, const QString& fullWeights, FbxBuilder file) {
    const int channel = file.add("Deformer", "lift", "BlendShapeChannel",
                                 file.add("Deformer", "shapes", "BlendShape", FbxBuilder::geometry),
                                 FbxBuilder::array("FullWeights", fullWeights));
    for (int n = 1; n <= shapes; ++n) {
        file.add("Geometry", "", "Shape", channel,
                 FbxBuilder::array("Indexes", "0,1") +
                     FbxBuilder::array("Vertices", QString("0,0,%1,0,0,0").arg(n * n)));
    }
    file.animate(channel, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    return file;
}

GltfBuilder risingGltf() {
    GltfBuilder file;
    file.attribute("JOINTS_0", file.accessor(QByteArray(12, 0), 5121, "VEC4", 3))
        .attribute("WEIGHTS_0", file.floats("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}))
        .set("meshes/0/primitives/0/targets/0/POSITION", file.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1}))
        .set("meshes/0/weights", "[0.25]")
        .set("skins/0/joints", "[0]")
        .set("nodes/0/skin", 0)
        .animate("translation", "LINEAR", {0, 1}, file.floats("VEC3", {0, 0, 0, 0, 2, 0}));
    return file;
}

QByteArray slidingIqm() {
    const auto words = [](const std::vector<int>& values) { return GltfBuilder::bytes(values); };
    const auto floats = [](const std::vector<float>& values) { return GltfBuilder::bytes(values); };
    QByteArray body;
    const auto put = [&](const QByteArray& bytes) {
        constexpr int headerBytes = 124;
        return headerBytes + static_cast<int>(body.append(bytes).size() - bytes.size());
    };
    const QByteArray identity = floats({0, 0, 0, 0, 0, 0, 1, 1, 1, 1});
    const int text = put(QByteArray("\0bone\0slide\0", 12));
    const int mesh = put(words({0, 0, 0, 3, 0, 1}));
    const int positions = put(floats({0, 0, 0, 1, 0, 0, 0, 0, 1})); // Its Z is up.
    const int indices = put(words({0, 0, 0}));
    const int weights = put(words({255, 255, 255}));
    const int arrays = put(words({0, 0, 7, 3, positions, 4, 0, 1, 4, indices, 5, 0, 1, 4, weights}));
    const int triangle = put(words({0, 2, 1}));
    const int joint = put(words({1, -1}) + identity);
    const int pose = put(words({-1, 1}) + identity + floats({0.5f, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
    const int clip = put(words({6, 0, 2}) + floats({2, 0}));
    const int frames = put(GltfBuilder::bytes<std::uint16_t>({0, 16}));
    return QByteArray("INTERQUAKEMODEL", 16) +
           words({2,     put({}), 0,    12, text, 1, mesh, 3,      3, arrays, 1, triangle, 0, 1,
                  joint, 1,       pose, 1,  clip, 2, 1,    frames, 0, 0,      0, 0,        0}) +
           body;
}

QByteArray slidingCollada() {
    const auto source = [](const QString& id, const QString& kind, const QString& values, int stride,
                           const QString& params) {
        const qsizetype count = values.count(' ') + 1;
        return QString(R"(<source id="%1"><%2_array id="%1s" count="%3">%4</%2_array><technique_common>
            <accessor source="#%1s" count="%5" stride="%6">%7</accessor></technique_common></source>)")
            .arg(id, kind, QString::number(count), values, QString::number(count / stride), QString::number(stride),
                 params);
    };
    const QString identity = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
    const QString matrix = R"(<param type="float4x4"/>)";
    const QString number = R"(<param type="float"/>)";
    return QString(R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset><up_axis>Y_UP</up_axis></asset>
        <library_geometries><geometry id="shape"><mesh>%1
            <vertices id="points"><input semantic="POSITION" source="#position"/></vertices>
            <triangles count="1"><input semantic="VERTEX" source="#points" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_controllers><controller id="skin"><skin source="#shape">%2
            <joints><input semantic="JOINT" source="#joint"/><input semantic="INV_BIND_MATRIX" source="#bind"/></joints>
            <vertex_weights count="3">
                <input semantic="JOINT" source="#joint" offset="0"/><input semantic="WEIGHT" source="#weight" offset="1"/>
                <vcount> 1 1 1</vcount><v> 0 0 1 0 1 0</v>
            </vertex_weights>
        </skin></controller></library_controllers>
        <library_animations><animation id="move">%3
            <sampler id="keys"><input semantic="INPUT" source="#time"/><input semantic="OUTPUT" source="#value"/></sampler>
            <channel source="#keys" target="slides/transform"/>
        </animation></library_animations>
        <library_animation_clips>
            <animation_clip name="slide" start="0" end="1"><instance_animation url="#move"/></animation_clip>
        </library_animation_clips>
        <library_visual_scenes><visual_scene id="scene">
            <node id="slides" sid="slides" type="JOINT"><matrix sid="transform">%4</matrix></node>
            <node id="stays" sid="stays" type="JOINT"/>
            <node id="body"><instance_controller url="#skin"/></node>
        </visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#scene"/></scene></COLLADA>)")
        .arg(source("position", "float", "0 0 0 1 0 0 0 1 0", 3,
                    R"(<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>)"),
             source("joint", "Name", "slides stays", 1, R"(<param type="Name"/>)") +
                 source("bind", "float", identity + ' ' + identity, 16, matrix) +
                 source("weight", "float", "1", 1, number),
             source("time", "float", "0 1", 1, number) +
                 source("value", "float", identity + " 1 0 0 8 0 1 0 0 0 0 1 0 0 0 0 1", 16, matrix),
             identity)
        .toUtf8();
}

} // namespace rigkiln::test
