// The files of a bake that Rigkiln wrote with the unity preset. See README-unity.md.
using System;
using System.IO;
using UnityEngine;

public class RigkilnVatBake {
    // These have the names of the manifest and of the tracks. A key that a file lacks is read as empty.
    [Serializable] public class Entry { public string file; public int lookupSet = 1; public float error; }
    [Serializable] public class Map { public string file, wrapU, wrapV; public bool srgb, nearest; }
    [Serializable] public class Box { public float[] min, max; }
    [Serializable] public class Lookups { public int width, rowsPerFrame; }
    [Serializable] public class Page { public int normalRow; public Entry data, position, normal, tangent, translation, rotation; }
    [Serializable] public class Event { public string name; public float time; }
    [Serializable] public class Socket { public string name; public float[] positions, rotations, scales; }
    [Serializable] public class Tracks { public float[] root, phases; public Socket[] sockets; }
    [Serializable] public class TracksFile { public Tracks[] clips; }
    [Serializable] public class Clip {
        public string name;
        public int page, frameInPage, frameCount, address;
        public float duration;
        public bool loop;
        public Box bounds;
        public Event[] events = { };
        [NonSerialized] public Tracks tracks;

        /// <summary>The bounds are in the axes of the mesh's file, whose x the importer reverses.</summary>
        public Bounds LocalBounds() {
            Vector3 least = VectorAt(bounds.min, 0), most = VectorAt(bounds.max, 0);
            return new Bounds(Vector3.Scale(least + most, new Vector3(-0.5f, 0.5f, 0.5f)), most - least);
        }
    }
    [Serializable] public class Surface {
        public string name;
        public float[] baseColour, emissive;
        public float metallic, roughness, normalScale, occlusionStrength, alphaCutoff;
        public bool blended, doubleSided, unlit, emissiveOnSecondUvs, occlusionOnSecondUvs;
        public int baseColourMap, metallicRoughnessMap, normalMap, emissiveMap, occlusionMap;
    }
    [Serializable] public class Manifest {
        public string name, preset, mode, textureFormat;
        public int version, width, rowsPerFrame, boneCount;
        public bool demo;
        public Box range;
        public Lookups lookups;
        public Entry mesh, weights, tracks;
        public Entry[] lods = { };
        public Page[] pages;
        public Clip[] clips;
        public Surface[] materials = { };
        public Map[] maps = { };

        /// <summary>The first, second and third texture of a page. Any that it lacks is null.</summary>
        public Entry[] StreamsOf(Page page) {
            return new[] { FirstOf(page.data, page.position, page.translation), FirstOf(page.normal, page.rotation), FirstOf(page.tangent, weights) };
        }
    }

    public readonly Manifest manifest;
    readonly Texture2D[][] pages;

    public RigkilnVatBake(TextAsset manifestFile, TextAsset tracksFile, Texture2D[] textures) {
        manifest = JsonUtility.FromJson<Manifest>(manifestFile.text);
        if (manifest.version > 3 || manifest.preset != "unity") {
            throw new InvalidOperationException(manifestFile.name + " is not a bake of version 1 to 3 with the unity preset");
        }
        Tracks[] tracks = tracksFile ? JsonUtility.FromJson<TracksFile>(tracksFile.text).clips : new Tracks[manifest.clips.Length];
        for (int i = 0; i < tracks.Length; ++i) {
            manifest.clips[i].tracks = tracks[i];
        }
        pages = Array.ConvertAll(manifest.pages, page => Array.ConvertAll(manifest.StreamsOf(page), entry => Find(textures, entry)));
    }

    /// <summary>The clip of this name, or the first for an empty name.</summary>
    public Clip ClipNamed(string wanted) {
        Clip clip = string.IsNullOrEmpty(wanted) ? manifest.clips[0] : Array.Find(manifest.clips, each => each.name == wanted);
        if (clip == null) {
            throw new ArgumentException("the bake has no clip " + wanted);
        }
        return clip;
    }

    /// <summary>Sets all that the instances of one draw share: the page that is playing, and the one that fades out.</summary>
    public void Bind(MaterialPropertyBlock block, int now, int before) {
        string[] names = { "_VatFirst", "_VatSecond", "_VatThird" };
        for (int stream = 0; stream < 3; ++stream) {
            block.SetTexture(names[stream] + 0, pages[now][stream] ?? pages[now][0]);
            block.SetTexture(names[stream] + 1, pages[before][stream] ?? pages[before][0]);
        }
        int mode = Array.IndexOf(new[] { "vertex", "bone", "bone-weighted", "compact" }, manifest.mode);
        int streams = Array.FindAll(pages[now], texture => texture != null).Length;
        Lookups lookups = mode > 0 ? manifest.lookups : new Lookups { width = manifest.width, rowsPerFrame = manifest.rowsPerFrame };
        block.SetVector("_VatLayout", new Vector4(lookups.width, lookups.rowsPerFrame, manifest.boneCount, Mathf.Round(Mathf.Log(manifest.width, 2))));
        block.SetVector("_VatStreams", new Vector4(streams, manifest.pages[now].normalRow, manifest.pages[before].normalRow, mode));
        block.SetVector("_VatMin", VectorAt(manifest.range.min, 0));
        block.SetVector("_VatMax", VectorAt(manifest.range.max, 0));
        block.SetFloat("_VatLookupSet", manifest.mesh.lookupSet);
    }

    public static Vector3 VectorAt(float[] values, int index) {
        return new Vector3(values[3 * index], values[3 * index + 1], values[3 * index + 2]);
    }

    public static Entry FirstOf(params Entry[] entries) {
        return Array.Find(entries, entry => entry != null && !string.IsNullOrEmpty(entry.file));
    }

    static Texture2D Find(Texture2D[] textures, Entry entry) {
        Texture2D found = entry == null ? null : Array.Find(textures, each => each && each.name == Path.GetFileNameWithoutExtension(entry.file));
        if (entry != null && found == null) {
            throw new InvalidOperationException("add " + entry.file + " to the textures of the RigkilnVat component");
        }
        return found;
    }
}
