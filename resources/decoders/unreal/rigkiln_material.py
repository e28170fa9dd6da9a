"""Builds the material that plays Rigkiln's bakes in Unreal. rigkiln_import.py uses it; see README-unreal.md."""

from pathlib import Path
from typing import Any

import unreal

PAGE_TEXTURES = ["First", "Second", "Third"]
BAKE_VECTORS = ["Layout", "Streams", "Least", "Most"]
# The manifest's key of each map, and its parameter.
MAPS = {
    "baseColourMap": "BaseColour",
    "metallicRoughnessMap": "MetallicRoughness",
    "normalMap": "NormalMap",
    "emissiveMap": "Emission",
    "occlusionMap": "Occlusion",
}
# The manifest's flags that the parameter "Switches" holds.
SWITCHES = ["emissiveOnSecondUvs", "occlusionOnSecondUvs", "unlit"]
# A map that a material lacks counts as white. "Has" says which it has, in the order of MAPS after the first.
SURFACE_CODE = """
float4 colour = Factor * Tint * Vertex * float4(Played, 1) * (HasColour > 0 ? BaseColour : 1);
float3 surface = Has.x > 0 ? MetallicRoughness.rgb : 1;
Alpha = colour.a;
// An unlit material is a black metal, which reflects nothing, with its colour as its emission.
Metallic = Switches.z > 0 ? 1 : Finish.x * surface.b;
Roughness = Finish.y * surface.g;
Glow = Switches.z > 0 ? colour.rgb : EmissionFactor.rgb * (Has.z > 0 ? Emission.rgb : 1);
Ambient = Has.w > 0 ? lerp(1, Occlusion.r, Finish.w) : 1;
float3 bump = Has.y > 0 ? (NormalMap.rgb * 2 - 1) * float3(Finish.z, Finish.z, 1) : float3(0, 0, 1);
// Unreal's bitangent runs down the image, and a glTF map's green runs up it.
float3 bitangent = cross(Facing, Along.xyz) * (Along.w < 0 ? -1 : 1);
Normal = normalize(bump.x * Along.xyz - bump.y * bitangent + bump.z * Facing) * Side;
return colour.rgb * (1 - Switches.z);
"""
SURFACE_OUTPUTS = {
    "Alpha": (1, ["MP_OPACITY", "MP_OPACITY_MASK"]),
    "Metallic": (1, ["MP_METALLIC"]),
    "Roughness": (1, ["MP_ROUGHNESS"]),
    "Glow": (3, ["MP_EMISSIVE_COLOR"]),
    "Ambient": (1, ["MP_AMBIENT_OCCLUSION"]),
    "Normal": (3, ["MP_NORMAL"]),
}

editing = unreal.MaterialEditingLibrary
Output = tuple[Any, str]  # An expression, and the name of one of its outputs.


class Graph:
    """Adds expressions to a material. Each method returns the first output of what it added."""

    def __init__(self, material: unreal.Material) -> None:
        self.material = material

    def node(self, kind: str, pins: dict[str, Output] | None = None, /, **properties: object) -> Output:
        made = editing.create_material_expression(self.material, getattr(unreal, "MaterialExpression" + kind))
        for name, value in properties.items():  # set_editor_properties would not tell the node which have changed.
            made.set_editor_property(name, value)
        for pin, (source, output) in (pins or {}).items():
            if not editing.connect_material_expressions(source, output, made, pin):
                raise RuntimeError(f'this version of Unreal has no pin "{pin}" on {kind}, or no output "{output}"')
        return made, ""

    def joined(self, first: Output, *others: Output) -> Output:
        for other in others:
            first = self.node("AppendVector", {"A": first, "B": other})
        return first

    def vector(self, name: str, default: tuple[float, ...] = (0, 0, 0, 0)) -> Output:
        parameter = self.node("VectorParameter", parameter_name=name, default_value=unreal.LinearColor(*default))
        return self.joined(parameter, (parameter[0], "A"))

    def per_instance(self, name: str, first: int, channels: str, default: tuple[float, ...]) -> Output:
        """Custom data from index `first` on. A mesh that has none takes the parameter of this name."""
        parameter, _ = self.node("VectorParameter", parameter_name=name, default_value=unreal.LinearColor(*default))
        values = [
            self.node("PerInstanceCustomData", {"": (parameter, channel)}, data_index=first + i)
            for i, channel in enumerate(channels)
        ]
        return self.joined(*values)

    def to_world(self, local: Output) -> Output:
        space = unreal.MaterialVectorCoordTransformSource.TRANSFORMSOURCE_INSTANCE
        return self.node("Transform", {"": local}, transform_source_type=space)

    def to_pixels(self, value: Output) -> Output:
        return self.node("VertexInterpolator", {"": value})

    def custom(self, code: str, inputs: dict[str, Output], outputs: dict[str, int]) -> unreal.MaterialExpression:
        """A Custom node that returns three floats. `outputs` has the number of floats of each further output."""
        pins = [unreal.CustomInput() for _ in inputs]
        for pin, name in zip(pins, inputs):
            pin.set_editor_property("input_name", name)
        further = [unreal.CustomOutput() for _ in outputs]
        for output, (name, width) in zip(further, outputs.items()):
            kind = getattr(unreal.CustomMaterialOutputType, f"CMOT_FLOAT{width}")
            output.set_editor_properties({"output_name": name, "output_type": kind})
        float3 = unreal.CustomMaterialOutputType.CMOT_FLOAT3
        return self.node("Custom", inputs, code=code, output_type=float3, inputs=pins, additional_outputs=further)[0]


def add_decoder(graph: Graph, lookup_set: int, data_texture: unreal.Texture2D) -> unreal.MaterialExpression:
    linear = unreal.MaterialSamplerType.SAMPLERTYPE_LINEAR_COLOR
    start = graph.node("ScalarParameter", parameter_name="StartTime")
    to_local = {
        "transform_source_type": unreal.MaterialVectorCoordTransformSource.TRANSFORMSOURCE_WORLD,
        "transform_type": unreal.MaterialVectorCoordTransform.TRANSFORM_INSTANCE,
    }
    inputs = {
        name: graph.node("TextureObjectParameter", parameter_name=name, texture=data_texture, sampler_type=linear)
        for name in PAGE_TEXTURES
    }
    inputs |= {name: graph.vector(name) for name in BAKE_VECTORS}
    inputs |= {
        "Now": graph.per_instance("Now", 0, "RGBA", (0, 0, 0, 0)),
        "Before": graph.per_instance("Before", 4, "RGBA", (0, 0, 0, 0)),
        "Fade": graph.per_instance("Fade", 8, "RG", (1, 0, 0, 0)),
        "Seconds": graph.node("Subtract", {"A": graph.node("Time"), "B": start}),
        "Lookup": graph.node("TextureCoordinate", coordinate_index=lookup_set),
        "Place": graph.node("PreSkinnedPosition"),
        "Facing": graph.node("PreSkinnedNormal"),
        "Along": graph.node(
            "Normalize", {"": graph.node("Transform", {"": graph.node("VertexTangentWS")}, **to_local)}
        ),
    }
    from_view = to_local | {"transform_source_type": unreal.MaterialVectorCoordTransformSource.TRANSFORMSOURCE_VIEW}
    for name, axis in (("Right", (1, 0, 0, 0)), ("Up", (0, 1, 0, 0))):
        in_view = graph.node("Constant3Vector", constant=unreal.LinearColor(*axis))
        inputs[name] = graph.node("Transform", {"": in_view}, **from_view)
    code = Path(__file__).with_name("RigkilnVat.hlsl").read_text(encoding="utf-8")
    return graph.custom(code, inputs, {"NewFacing": 3, "NewAlong": 3, "Colour": 3})


def add_surface(
    graph: Graph, decoder: unreal.MaterialExpression, data_texture: unreal.Texture2D
) -> unreal.MaterialExpression:
    switches = graph.node("VectorParameter", parameter_name="Switches", default_value=unreal.LinearColor(0, 0, 0, 0))
    first, second = (graph.node("TextureCoordinate", coordinate_index=index) for index in (0, 1))
    uvs = {
        key: graph.node("LinearInterpolate", {"A": first, "B": second, "Alpha": (switches[0], channel)})
        for key, channel in (("emissiveMap", "R"), ("occlusionMap", "G"))
    }
    inputs = {"Switches": switches}
    for key, name in MAPS.items():
        is_colour = key in ("baseColourMap", "emissiveMap")
        texture = unreal.load_asset("/Engine/EngineResources/WhiteSquareTexture") if is_colour else data_texture
        kind = getattr(unreal.MaterialSamplerType, "SAMPLERTYPE_COLOR" if is_colour else "SAMPLERTYPE_LINEAR_COLOR")
        pins = {"UVs": uvs.get(key, first)}
        sample, _ = graph.node(
            "TextureSampleParameter2D", pins, parameter_name=name, texture=texture, sampler_type=kind
        )
        inputs[name] = (sample, "RGBA")
    # The mesh's own bitangent tells on which side of the tangent it lies.
    bitangent = graph.node("Transform", {"": graph.node("Constant3Vector", constant=unreal.LinearColor(0, 1, 0, 0))})
    across = graph.node("CrossProduct", {"A": graph.node("VertexNormalWS"), "B": graph.node("VertexTangentWS")})
    side = graph.node("DotProduct", {"A": across, "B": bitangent})
    vertex = graph.node("VertexColor")
    inputs |= {
        "Factor": graph.vector("BaseColourFactor", (1, 1, 1, 1)),
        "EmissionFactor": graph.vector("EmissionFactor"),
        "Finish": graph.vector("Finish", (0, 0.6, 1, 1)),  # Metalness, roughness, normal scale and occlusion strength.
        "Has": graph.vector("HasMaps"),
        "HasColour": graph.node("ScalarParameter", parameter_name="HasBaseColour", default_value=1),
        "Tint": graph.to_pixels(graph.per_instance("Tint", 10, "RGBA", (1, 1, 1, 1))),
        "Vertex": graph.joined(vertex, (vertex[0], "A")),
        "Played": graph.to_pixels((decoder, "Colour")),
        "Facing": graph.node("Normalize", {"": graph.to_pixels(graph.to_world((decoder, "NewFacing")))}),
        "Along": graph.joined(
            graph.node("Normalize", {"": graph.to_pixels(graph.to_world((decoder, "NewAlong")))}), side
        ),
        "Side": graph.node("TwoSidedSign"),
    }
    return graph.custom(SURFACE_CODE, inputs, {name: width for name, (width, _) in SURFACE_OUTPUTS.items()})


def connect_offset(material: unreal.Material, offset: unreal.MaterialExpression) -> None:
    """Unreal 5.4 and 5.5 hide this input from Python, so there the node is marked for the user to connect."""
    if hasattr(unreal.MaterialProperty, "MP_WORLD_POSITION_OFFSET"):
        editing.connect_material_property(offset, "", unreal.MaterialProperty.MP_WORLD_POSITION_OFFSET)
        return
    offset.set_editor_properties({"desc": "Connect to World Position Offset", "material_expression_editor_y": -200})
    unreal.log_warning(f"open {material.get_path_name()}, and connect its marked node to World Position Offset")


def build(material: unreal.Material, lookup_set: int, data_texture: unreal.Texture2D) -> None:
    """Fills an empty material. `data_texture` is any linear texture, which parameters need as their default."""
    material.set_editor_properties({"tangent_space_normal": False, "used_with_instanced_static_meshes": True})
    graph = Graph(material)
    decoder = add_decoder(graph, lookup_set, data_texture)
    surface = add_surface(graph, decoder, data_texture)
    offset, _ = graph.to_world((decoder, ""))
    connect_offset(material, offset)
    editing.connect_material_property(surface, "", unreal.MaterialProperty.MP_BASE_COLOR)
    for output, (_, properties) in SURFACE_OUTPUTS.items():
        for name in properties:
            editing.connect_material_property(surface, output, getattr(unreal.MaterialProperty, name))
    editing.layout_material_expressions(material)
    editing.recompile_material(material)
