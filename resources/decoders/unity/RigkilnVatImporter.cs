// Gives the textures of a Rigkiln bake the import settings that they need.
#if UNITY_EDITOR
using System.IO;
using UnityEditor;
using UnityEngine;

class RigkilnVatImporter : AssetPostprocessor {
    [System.Serializable] class Manifest { public string textureFormat = ""; }

    void OnPreprocessTexture() {
        string file = Path.GetFileName(assetPath);
        foreach (string path in Directory.GetFiles(Path.GetDirectoryName(assetPath), "*_vat.json")) {
            string text = File.ReadAllText(path);
            if (text.Contains("\"" + file + "\"")) {
                Apply(file.EndsWith("_weights.exr") ? "exr32" : JsonUtility.FromJson<Manifest>(text).textureFormat);
            }
        }
    }

    void Apply(string format) {
        var importer = (TextureImporter)assetImporter;
        importer.textureType = TextureImporterType.Default;
        importer.sRGBTexture = false;
        importer.alphaIsTransparency = false;
        importer.mipmapEnabled = false;
        importer.npotScale = TextureImporterNPOTScale.None;
        importer.filterMode = FilterMode.Point;
        importer.wrapMode = TextureWrapMode.Clamp;

        TextureImporterPlatformSettings settings = importer.GetDefaultPlatformTextureSettings();
        settings.maxTextureSize = 16384;
        settings.textureCompression = TextureImporterCompression.Uncompressed;
        settings.format = format == "exr32" ? TextureImporterFormat.RGBAFloat
                        : format == "exr16" ? TextureImporterFormat.RGBAHalf
                        : format == "png16" ? TextureImporterFormat.RGBA64
                                            : TextureImporterFormat.RGBA32;
        importer.SetPlatformTextureSettings(settings);
    }
}
#endif
