// Loads the files of a bake that Rigkiln wrote with the threejs preset.
import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const modes = ['vertex', 'bone', 'bone-weighted', 'compact'];

async function loadTexture(url, fullFloats) {
    let texture;
    if (url.endsWith('.exr')) {
        texture = await new EXRLoader().setDataType(fullFloats ? THREE.FloatType : THREE.HalfFloatType).loadAsync(url);
    } else {
        const options = { imageOrientation: 'flipY', premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
        texture = new THREE.Texture(await new THREE.ImageBitmapLoader().setOptions(options).loadAsync(url));
    }
    const filter = THREE.NearestFilter;
    return Object.assign(texture, {
        colorSpace: THREE.NoColorSpace, minFilter: filter, magFilter: filter, generateMipmaps: false, flipY: false,
        needsUpdate: true,
    });
}

/** A loaded bake. Any number of crowds may share one. */
class Vat {
    constructor(manifest, tracks, pages, levels) {
        Object.assign(this, { manifest, pages, levels });
        this.clips = new Map(manifest.clips.map((clip, i) => [clip.name, { ...clip, tracks: tracks?.clips[i] }]));
    }

    clip(name) {
        if (!this.clips.has(name)) {
            throw new Error(`the bake has no clip "${name}"; it has ${[...this.clips.keys()].join(', ')}`);
        }
        return this.clips.get(name);
    }

    /** What a shader needs to play the clips of two pages, which are mostly the same one. */
    binding(numbers) {
        const { manifest } = this;
        const lookups = manifest.lookups ?? manifest;
        const streams = ['position', 'normal', 'tangent'].filter(key => key in manifest.pages[0]).length;
        const values = {
            vatLayout: [lookups.width, lookups.rowsPerFrame, manifest.boneCount, Math.round(Math.log2(manifest.width))],
            vatStreams: [streams, ...numbers.map(page => manifest.pages[page].normalRow)],
            vatMin: manifest.range.min,
            vatMax: manifest.range.max,
        };
        return {
            mode: modes.indexOf(manifest.mode),
            pages: numbers.map(page => this.pages[page]),
            values: Object.fromEntries(Object.entries(values).map(([key, list]) => [key, new THREE.Vector4(...list)])),
        };
    }
}

/** Loads NAME_vat.json and its files. With `lod`, it takes only that mesh: 0 is the full one. */
export async function loadVat(url, { lod } = {}) {
    const json = address => new THREE.FileLoader().setResponseType('json').loadAsync(address);
    const manifest = await json(url);
    if (manifest.format !== 'rigkiln-vat' || !(manifest.version <= 3) || manifest.preset !== 'threejs') {
        throw new Error(`${url} is not a bake of version 1 to 3 with the threejs preset`);
    }
    const beside = entry => THREE.LoaderUtils.extractUrlBase(url) + encodeURIComponent(entry.file);
    const loading = new Map();
    const texture = (entry, fullFloats = manifest.textureFormat === 'exr32') => {
        if (entry && !loading.has(entry.file)) {
            loading.set(entry.file, loadTexture(beside(entry), fullFloats));
        }
        return loading.get(entry?.file);
    };
    const loadPage = page => {
        const first = texture(page.data ?? page.position ?? page.translation);
        const extra = texture(page.tangent) ?? texture(manifest.weights, true);
        return Promise.all([first, texture(page.normal ?? page.rotation) ?? first, extra ?? first]);
    };
    const loadLevel = async entry => {
        const meshes = [];
        (await new GLTFLoader().loadAsync(beside(entry))).scene.traverse(node => node.isMesh && meshes.push(node));
        return { meshes, error: entry.error ?? 0 };
    };
    const entries = [manifest.mesh, ...manifest.lods];
    if (lod !== undefined && !entries[lod]) {
        throw new Error(`${url} has ${manifest.lods.length} LOD meshes, and ${lod} was asked for`);
    }
    const [tracks, pages, levels] = await Promise.all([
        manifest.tracks ? json(beside(manifest.tracks)) : null,
        Promise.all(manifest.pages.map(loadPage)),
        Promise.all((lod === undefined ? entries : [entries[lod]]).map(loadLevel)),
    ]);
    // Each level's file has the materials again, and only the first's need go to the device.
    for (const mesh of levels.slice(1).flatMap(level => level.meshes)) {
        mesh.material = levels[0].meshes.find(own => own.material.name === mesh.material.name)?.material ?? mesh.material;
    }
    return new Vat(manifest, tracks, pages, levels);
}
