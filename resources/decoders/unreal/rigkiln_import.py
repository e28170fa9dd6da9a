"""Imports every Rigkiln bake beside this file into the Unreal editor. See README-unreal.md."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any

import unreal

FOLDER = Path(__file__).parent
sys.path.insert(0, str(FOLDER))
import rigkiln_material  # noqa: E402

MODES = ["vertex", "bone", "bone-weighted", "compact"]
COMPRESSION = {
    "exr16": unreal.TextureCompressionSettings.TC_HDR,
    "exr32": unreal.TextureCompressionSettings.TC_HDR_F32,
    "png16": unreal.TextureCompressionSettings.TC_HDR_F32,  # Half floats would keep 11 of its 16 bits.
    "png8": unreal.TextureCompressionSettings.TC_VECTOR_DISPLACEMENTMAP,
}
WRAPS = {
    "repeat": unreal.TextureAddress.TA_WRAP,
    "clamp": unreal.TextureAddress.TA_CLAMP,
    "mirror": unreal.TextureAddress.TA_MIRROR,
}
SCREEN_PIXELS = 1080  # The height of the screen on which a LOD mesh may be a pixel off.

tools = unreal.AssetToolsHelpers.get_asset_tools()
editing = unreal.MaterialEditingLibrary
Json = dict[str, Any]


def asset_names(texts: list[str]) -> list[str]:
    """Names that Unreal takes, all different even where it ignores case."""
    names: list[str] = []
    for text in texts:
        name = stem = re.sub(r"\W", "_", text)
        number = 1
        while name.lower() in map(str.lower, names):
            number += 1
            name = f"{stem}_{number}"
        names.append(name)
    return names


def fbx_options() -> unreal.FbxImportUI:
    """An FBX would otherwise go by the editor's defaults, which can drop its tangents and colours."""
    options = unreal.FbxImportUI()
    options.get_editor_property("static_mesh_import_data").set_editor_properties(
        {
            "normal_import_method": unreal.FBXNormalImportMethod.FBXNIM_IMPORT_NORMALS_AND_TANGENTS,
            "vertex_color_import_option": unreal.VertexColorImportOption.REPLACE,
        }
    )
    return options


def import_file(file: str, folder: str, kind: type) -> list[Any]:
    task = unreal.AssetImportTask()
    task.set_editor_properties(
        {"filename": str(FOLDER / file), "destination_path": folder, "automated": True, "replace_existing": True}
    )
    if file.endswith(".fbx"):
        task.set_editor_property("options", fbx_options())
    tools.import_asset_tasks([task])
    assets = [asset for asset in task.get_objects() if isinstance(asset, kind)]
    if not assets:
        raise RuntimeError(f"Unreal could not import {FOLDER / file}")
    return assets


def make_asset(name: str, folder: str, kind: type, factory: unreal.Factory) -> unreal.Object:
    path = f"{folder}/{name}"
    exists = unreal.EditorAssetLibrary.does_asset_exist(path)
    return unreal.load_asset(path) if exists else tools.create_asset(name, folder, kind, factory)


def make_instance(
    name: str, folder: str, parent: unreal.MaterialInterface, textures: Json, vectors: dict[str, list[float]]
) -> unreal.MaterialInstanceConstant:
    instance = make_asset(name, folder, unreal.MaterialInstanceConstant, unreal.MaterialInstanceConstantFactoryNew())
    editing.set_material_instance_parent(instance, parent)
    for parameter, texture in textures.items():
        editing.set_material_instance_texture_parameter_value(instance, parameter, texture)
    for parameter, values in vectors.items():
        editing.set_material_instance_vector_parameter_value(instance, parameter, unreal.LinearColor(*values))
    return instance


class Bake:
    def __init__(self, manifest: Json, name: str) -> None:
        self.manifest = manifest
        self.name = name
        self.folder = "/Game/Rigkiln/" + name
        self.textures: Json = {}
        self.maps = [self.import_map(entry) for entry in manifest.get("maps", [])]

    def import_map(self, entry: Json) -> unreal.Texture2D:
        texture = import_file(entry["file"], self.folder, unreal.Texture2D)[0]
        texture.set_editor_properties(
            {
                "compression_settings": unreal.TextureCompressionSettings.TC_BC7,
                "srgb": entry["srgb"],
                "filter": unreal.TextureFilter.TF_NEAREST if entry["nearest"] else unreal.TextureFilter.TF_DEFAULT,
                "address_x": WRAPS[entry["wrapU"]],
                "address_y": WRAPS[entry["wrapV"]],
                "virtual_texture_streaming": False,
            }
        )
        return texture

    def data_texture(self, entry: Json) -> unreal.Texture2D:
        if entry["file"] not in self.textures:
            texture_format = "exr32" if entry == self.manifest.get("weights") else self.manifest["textureFormat"]
            texture = self.textures[entry["file"]] = import_file(entry["file"], self.folder, unreal.Texture2D)[0]
            texture.set_editor_properties(
                {
                    "srgb": False,
                    "compression_settings": COMPRESSION[texture_format],
                    "mip_gen_settings": unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
                    "filter": unreal.TextureFilter.TF_NEAREST,
                    "never_stream": True,
                    "virtual_texture_streaming": False,
                }
            )
        return self.textures[entry["file"]]

    def parameters_of(self, clip: Json) -> tuple[Json, dict[str, list[float]]]:
        """The textures and vectors that make a material play a clip."""
        manifest = self.manifest
        page = manifest["pages"][clip["page"]]
        first = page.get("data") or page.get("position") or page.get("translation")
        streams = [first, page.get("normal") or page.get("rotation"), page.get("tangent") or manifest.get("weights")]
        lookups = manifest.get("lookups", manifest)
        start = clip["address" if "address" in clip else "frameInPage"]
        bits = start % 16 + 16 * clip["loop"] + (0 if "address" in clip else 32 * clip["frameCount"])
        textures = [self.data_texture(entry or first) for entry in streams]
        return dict(zip(rigkiln_material.PAGE_TEXTURES, textures)), {
            "Layout": [
                lookups["width"],
                lookups["rowsPerFrame"],
                manifest["boneCount"],
                manifest["width"].bit_length() - 1,
            ],
            "Streams": [sum(map(bool, streams)), page["normalRow"], page["normalRow"], MODES.index(manifest["mode"])],
            "Least": [*manifest["range"]["min"], 0],
            "Most": [*manifest["range"]["max"], 0],
            "Now": [start // 16, bits, 0, 1 / max(clip["duration"], 1e-6)],
        }

    def make_master(self) -> unreal.Material:
        # The name tells this graph from those of other UV sets, and from that of Rigkiln 0.1.0.
        lookup_set = self.manifest["mesh"].get("lookupSet", 1)
        material = make_asset(f"M_RigkilnVat_UV{lookup_set}", self.folder, unreal.Material, unreal.MaterialFactoryNew())
        if editing.get_num_material_expressions(material) == 0:  # Otherwise it may have been edited.
            rigkiln_material.build(material, lookup_set, self.parameters_of(self.manifest["clips"][0])[0]["First"])
        return material

    def make_surface(self, source: Json, name: str, master: unreal.Material) -> unreal.MaterialInstanceConstant:
        textures, vectors = self.parameters_of(self.manifest["clips"][0])
        maps = rigkiln_material.MAPS
        textures |= {parameter: self.maps[source[key]] for key, parameter in maps.items() if source[key] >= 0}
        vectors |= {
            "BaseColourFactor": source["baseColour"],
            "EmissionFactor": [*source["emissive"], 0],
            "Finish": [source[key] for key in ("metallic", "roughness", "normalScale", "occlusionStrength")],
            "Switches": [*(float(source[key]) for key in rigkiln_material.SWITCHES), 0],
            "HasMaps": [float(source[key] >= 0) for key in list(maps)[1:]],
        }
        instance = make_instance("MI_" + name, self.folder + "/Materials", master, textures, vectors)
        blend = "TRANSLUCENT" if source["blended"] else "MASKED" if source["alphaCutoff"] > 0 else "OPAQUE"
        overrides = unreal.MaterialInstanceBasePropertyOverrides()
        for key, value in {
            "blend_mode": getattr(unreal.BlendMode, "BLEND_" + blend),
            "opacity_mask_clip_value": source["alphaCutoff"],
            "two_sided": source["doubleSided"],
        }.items():
            overrides.set_editor_properties({"override_" + key: True, key: value})
        instance.set_editor_property("base_property_overrides", overrides)
        editing.update_material_instance(instance)
        return instance

    def make_materials(self) -> Json:
        """Makes an instance of each of the rig's materials, and of those for each clip. Returns the first by name."""
        master = self.make_master()
        sources = self.manifest.get("materials", [])
        names = asset_names([source["name"] for source in sources])
        surfaces = [self.make_surface(source, name, master) for source, name in zip(sources, names)]
        clips = self.manifest["clips"]
        for clip, clip_name in zip(clips, asset_names([clip["name"] for clip in clips])):
            for i, surface in enumerate(surfaces or [master]):
                folder = self.folder + (f"/Materials/{names[i]}" if i > 0 else "")
                make_instance("MI_" + clip_name, folder, surface, *self.parameters_of(clip))
        return {source["name"]: surface for source, surface in zip(sources, surfaces)}

    def import_meshes(self, surfaces: Json) -> list[Any]:
        editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
        meshes = import_file(self.manifest["mesh"]["file"], self.folder, unreal.StaticMesh)
        lods = self.manifest["lods"] if len(meshes) == 1 else []
        for mesh in meshes:
            self.assign_materials(mesh, surfaces)
        for level, entry in enumerate(lods, 1):
            coarse = import_file(entry["file"], f"{self.folder}/Lod{level}", unreal.StaticMesh)[0]
            self.assign_materials(coarse, surfaces)  # A level shares only those slots that hold the same material.
            editor.set_lod_from_static_mesh(meshes[0], level, coarse, 0, True)
        # Culling must go by the clips' bounds, not by the mesh at rest.
        reach = max(abs(value) for clip in self.manifest["clips"] for end in clip["bounds"].values() for value in end)
        for mesh in meshes:
            for level in range(1 + len(lods)):
                settings = editor.get_lod_build_settings(mesh, level)
                keep = ("generate_lightmap_u_vs", "recompute_normals", "recompute_tangents", "remove_degenerates")
                settings.set_editor_properties({"use_full_precision_u_vs": True, **dict.fromkeys(keep, False)})
                editor.set_lod_build_settings(mesh, level, settings)
            editor.set_nanite_settings(mesh, unreal.MeshNaniteSettings(enabled=False), True)
            extension = unreal.Vector(100 * reach, 100 * reach, 100 * reach)
            mesh.set_editor_properties({"positive_bounds_extension": extension, "negative_bounds_extension": extension})
        if lods:
            diameter = meshes[0].get_bounds().sphere_radius / 50  # It is in metres, as the errors are.
            sizes = [
                min(diameter / (max(entry["error"], 1e-9) * SCREEN_PIXELS), 0.99**i) for i, entry in enumerate(lods, 1)
            ]
            editor.set_lod_screen_sizes(meshes[0], [1.0, *sizes])
        return meshes

    @staticmethod
    def assign_materials(mesh: unreal.StaticMesh, surfaces: Json) -> None:
        """Unreal replaces some characters of a slot's name, so that is compared as an asset's name would be."""
        by_name = dict(zip(asset_names(list(surfaces)), surfaces.values()))
        for index, slot in enumerate(mesh.get_editor_property("static_materials")):
            name = str(slot.get_editor_property("material_slot_name"))
            if surface := surfaces.get(name) or by_name.get(asset_names([name])[0]):
                mesh.set_material(index, surface)
            elif surfaces:
                unreal.log_warning(f'give slot "{name}" of {mesh.get_name()} its instance from the folder Materials')

    def make_data_asset(self, mesh: unreal.StaticMesh) -> unreal.DataAsset:
        """Makes what RigkilnVatComponent plays, if the project has that class."""
        factory = unreal.DataAssetFactory()
        factory.set_editor_property("data_asset_class", unreal.RigkilnVatBake)
        asset = make_asset("DA_" + self.name, self.folder, unreal.RigkilnVatBake, factory)
        entry = self.manifest.get("tracks")
        tracks = json.loads((FOLDER / entry["file"]).read_text(encoding="utf-8"))["clips"] if entry else None
        clips = [describe_clip(clip, tracks[i] if tracks else {}) for i, clip in enumerate(self.manifest["clips"])]
        asset.set_editor_properties({"mesh": mesh, "clips": clips})
        return asset

    def run(self) -> None:
        meshes = self.import_meshes(self.make_materials())
        has_component = hasattr(unreal, "RigkilnVatBake") and len(meshes) == 1
        asset = self.make_data_asset(meshes[0]) if has_component else None
        if self.manifest.get("demo"):
            self.make_demo(meshes, asset)
        unreal.EditorAssetLibrary.save_directory(self.folder)

    def make_demo(self, meshes: list[Any], asset: unreal.DataAsset | None) -> None:
        """Puts a crowd into the open level, as one undoable step, unless it is there already."""
        actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
        label = f"Rigkiln demo of {self.name}"
        if any(actor.get_actor_label() == label for actor in actors.get_all_level_actors()):
            return
        bounds = self.manifest["clips"][0]["bounds"]
        spacing = 100 * max(high - low for low, high in zip(bounds["min"], bounds["max"]))
        with unreal.ScopedEditorTransaction(label):
            if asset:
                crowd = actors.spawn_actor_from_class(unreal.RigkilnVatDemo, unreal.Vector(0, 0, 0))
                crowd.set_editor_properties({"bake": asset, "spacing": spacing})
                crowd.set_actor_label(label)
                return
            for i in range(25):
                for mesh in meshes:
                    place = unreal.Vector(i % 5 * spacing, i // 5 * spacing, 0)
                    actors.spawn_actor_from_object(mesh, place).set_actor_label(label)


def describe_clip(clip: Json, tracks: Json) -> unreal.StructBase:
    def filled(kind: type, **values: object) -> unreal.StructBase:
        made = kind()
        made.set_editor_properties(values)
        return made

    last = clip["frameCount"] - 1
    return filled(
        unreal.RigkilnVatClip,
        name=clip["name"],
        duration=clip["duration"],
        loops=clip["loop"],
        page=clip["page"],
        start=clip.get("address", clip["frameInPage"]),
        even_frames=0 if "address" in clip else clip["frameCount"],
        events=[filled(unreal.RigkilnVatEvent, **event) for event in clip.get("events", [])],
        phases=tracks.get("phases", [frame / last for frame in range(last + 1)] if tracks else []),
        root=tracks.get("root", []),
        sockets=[filled(unreal.RigkilnVatSocket, **socket) for socket in tracks.get("sockets", [])],
    )


def main() -> None:
    manifests = []
    for file in sorted(FOLDER.glob("*_vat.json")):
        manifest = json.loads(file.read_text(encoding="utf-8"))
        if manifest.get("version") in (1, 2, 3) and manifest.get("preset") == "unreal":
            manifests.append(manifest)
        else:
            unreal.log_warning(f"{file} is not a bake of version 1 to 3 with the unreal preset")
    for manifest, name in zip(manifests, asset_names([manifest["name"] for manifest in manifests])):
        Bake(manifest, name).run()


main()
