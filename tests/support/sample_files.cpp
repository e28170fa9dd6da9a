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

QByteArray morphingCollada(const QString& animations) {
    const auto shape = [](const QString& id, const QString& points) {
        return QString(R"(<geometry id="%1" name="%1"><mesh><source id="%1-at"><float_array>%2</float_array>
            <technique_common><accessor stride="3"/></technique_common></source>
            <vertices id="%1-points"><input semantic="POSITION" source="#%1-at"/></vertices>
            <polylist><input semantic="VERTEX" source="#%1-points"/><vcount>3</vcount><p>0 1 2</p></polylist></mesh></geometry>)")
            .arg(id, points);
    };
    return QString(R"(<COLLADA><library_geometries>%1%2</library_geometries>
        <library_controllers><controller id="morph"><morph source="#flat">
            <source id="shapes"><IDREF_array>lift</IDREF_array></source><source id="weights"><float_array>0</float_array></source>
            <targets><input semantic="MORPH_TARGET" source="#shapes"/><input semantic="MORPH_WEIGHT" source="#weights"/></targets>
        </morph></controller></library_controllers><library_animations>%3</library_animations>
        <library_visual_scenes><visual_scene id="scene"><node id="body"><translate sid="place">0 0 0</translate>
            <rotate sid="turn">0 0 1 0</rotate><scale sid="size">1 1 1</scale><instance_controller url="#morph"/>
        </node></visual_scene></library_visual_scenes></COLLADA>)")
        .arg(shape("flat", "0 0 0 1 0 0 0 1 0"), shape("lift", "0 0 2 1 0 0 0 1 0"), animations)
        .toUtf8();
}

QString colladaAnimation(const QString& target, const QString& interpolation, const QString& values,
                         const QString& inTangents, const QString& outTangents) {
    const QString id = (target + interpolation).toUtf8().toHex();
    QString sources;
    QString inputs;
    for (const auto& [semantic, text] : {std::pair<QString, QString>("INPUT", "1 3"),
                                         {"OUTPUT", values},
                                         {"INTERPOLATION", interpolation + ' ' + interpolation},
                                         {"IN_TANGENT", inTangents},
                                         {"OUT_TANGENT", outTangents}}) {
        if (!text.isEmpty()) {
            sources += QString(R"(<source id="%1%2"><%3_array>%4</%3_array></source>)")
                           .arg(semantic, id, semantic == "INTERPOLATION" ? "Name" : "float", text);
            inputs += QString(R"(<input semantic="%1" source="#%1%2"/>)").arg(semantic, id);
        }
    }
    return QString(
               R"(<animation name="%1">%2<sampler id="s%3">%4</sampler><channel source="#s%3" target="%5"/></animation>)")
        .arg(interpolation, sources, id, inputs, target);
}

QByteArray slidingFbx6() {
    return R"(; FBX 6.1.0 project file
FBXHeaderExtension: {
    FBXVersion: 6100
}
Objects: {
    Model: "Model::body", "Mesh" {
        Properties60: {
            Property: "Lcl Translation", "Lcl Translation", "A+",0,0,0
        }
        Vertices: 0,0,0,100,0,0
        ,0,100,0
        PolygonVertexIndex: 0,1,-3
    }
}
Connections: {
    Connect: "OO", "Model::body", "Model::Scene"
}
Takes: {
    Take: "slide" {
        LocalTime: 0,46186158000
        Model: "Model::body" {
            Channel: "Transform" {
                Channel: "T" {
                    Channel: "X" {
                        Default: 0
                        KeyVer: 4005
                        KeyCount: 2
                        Key: 0,0,L,46186158000,800,L
                    }
                }
            }
        }
    }
}
)";
}

QByteArray turningBvh() {
    return "HIERARCHY\nROOT hips\n{\n\tOFFSET 0 1 0\n\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation "
           "Yrotation\n"
           "\tJOINT left leg\n\t{\n\t\tOFFSET 0 -1 0\n\t\tCHANNELS 3 Zrotation Xrotation Yrotation\n"
           "\t\tEnd Site\n\t\t{\n\t\t\tOFFSET 0 0 1\n\t\t}\n\t}\n}\n"
           "MOTION\nFrames: 2\nFrame Time: 0.5\n0 1 0 0 0 0 0 0 0\n2 1 0 90 90 0 0 0 0\n";
}

QByteArray slidingQuakeModel(std::string_view extension) {
    const auto words = GltfBuilder::bytes<int>;
    const auto floats = GltfBuilder::bytes<float>;
    const auto shorts = GltfBuilder::bytes<short>;
    const auto name = [](const QByteArray& text, int size) { return text.leftJustified(size, '\0'); };
    // Quake's Z is our Y, and its triangles are clockwise.
    QByteArray frames;
    for (char frame = 0; const char* title : {"run1", "run2", "stand1"}) {
        const QByteArray points =
            GltfBuilder::bytes<char>({frame, 0, 0, 0, static_cast<char>(frame + 1), 0, 0, 0, frame, 0, 1, 0});
        for (int i = 0; i < points.size() && extension == "md3"; ++i) {
            frames += shorts({static_cast<short>(64 * points[i])});
        }
        if (extension != "md3") {
            frames += (extension == "md2" ? floats({1, 1, 1, 0, 0, 0}) : words({0, 0, 0})) + name(title, 16) + points;
        }
        ++frame;
    }
    if (extension == "md2") {
        return "IDP2" + words({8, 4, 4, 52, 0, 3, 1, 1, 0, 3, 68, 68, 72, 84, 0, 0}) +
               shorts({0, 0, 0, 2, 1, 0, 0, 0}) + frames;
    }
    if (extension == "md3") {
        return "IDP3" + words({15}) + name("", 64) + words({0, 3, 0, 1, 0, 0, 0, 108, 0}) + "IDP3" + name("body", 64) +
               words({0, 3, 0, 3, 1, 108, 0, 120, 144, 216, 0, 2, 1}) + floats({0, 0, 0, 0, 0, 0}) + frames;
    }
    return "IDPO" + words({6}) + floats({1, 1, 1, 0, 0, 0, 0, 0, 0, 0}) + words({1, 2, 2, 3, 1, 3, 0, 0, 0}) +
           words({0, 0}) + words({0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 1}) + frames;
}

GltfBuilder instancedGltf() {
    GltfBuilder file;
    const QString instances = "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/";
    file.set(instances + "TRANSLATION", file.floats("VEC3", {10, 0, 0, 20, 0, 0}));
    file.set(instances + "SCALE", file.floats("VEC3", {1, 1, 1, 2, 2, 2}));
    file.animate("pointer", "LINEAR", {0, 1}, file.floats("VEC3", {0, 0, 0, 0, 4, 0}));
    file.animate("pointer", "STEP", {0, 0.5f},
                 file.accessor(GltfBuilder::bytes<char>({1, 0, 0, 0}), 5121, "SCALAR", 2));
    const QString pointer = "/target/extensions/KHR_animation_pointer/pointer";
    file.set("animations/0/channels/0" + pointer, R"("/nodes/0/translation")");
    file.set("animations/0/channels/1" + pointer, R"("/nodes/0/extensions/KHR_node_visibility/visible")");
    file.set("nodes/1", R"({"extensions": {"VRMC_node_constraint": {"constraint": {"rotation": {"source": 0}}}}})");
    return file.set("extensionsRequired",
                    R"(["EXT_mesh_gpu_instancing", "KHR_animation_pointer", "KHR_node_visibility"])");
}

GltfBuilder springyGltf(int version, const std::vector<float>& places) {
    GltfBuilder file;
    file.set("nodes/0/children", "[1]")
        .set("nodes/1", R"({"children": [2]})")
        .set("nodes/2", R"({"translation": [0.2, 0, 0]})");
    file.animate("translation", "LINEAR", {0, 1}, file.floats("VEC3", places));
    if (version == 0) {
        return file.set("extensions/VRM/secondaryAnimation/boneGroups",
                        R"([{"bones": [1, -1], "center": -1, "stiffiness": 4, "gravityPower": 3, "dragForce": 0.5}])");
    }
    return file.set("extensions/VRMC_springBone/springs",
                    R"([{"joints": [{"node": 1, "stiffness": 4, "gravityPower": 3}, {"node": 2}]}])");
}
} // namespace rigkiln::test
