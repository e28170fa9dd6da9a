// Hands a bake that Rigkiln wrote with the babylon preset to Babylon.js's own BakedVertexAnimationManager. See
// README-babylon.md.

/** Loads NAME_vat.json and its files into a scene, as `count` thin instances. `BABYLON` is the library, with its glTF loader. */
export async function loadVat(BABYLON, scene, url, count = 1) {
    const text = async address => {
        const response = await fetch(address);
        if (!response.ok) {
            throw new Error(`${address} cannot be loaded: ${response.status} ${response.statusText}`);
        }
        return response.text();
    };
    const manifest = JSON.parse(await text(url));
    if (manifest.format !== 'rigkiln-vat' || manifest.version !== 2 || manifest.preset !== 'babylon') {
        throw new Error(`${url} is not a bake of version 2 with the babylon preset`);
    }
    const beside = entry => url.slice(0, url.lastIndexOf('/') + 1) + encodeURIComponent(entry.file);
    const [model, vertexData] = await Promise.all([BABYLON.ImportMeshAsync(beside(manifest.mesh), scene), text(beside(manifest.vertexData))]);
    const meshes = model.meshes.filter(mesh => mesh.skeleton);
    const baker = new BABYLON.VertexAnimationBaker(scene, meshes[0]);
    const manager = new BABYLON.BakedVertexAnimationManager(scene);
    manager.texture = baker.textureFromBakedVertexData(baker.loadBakedVertexDataFromJSON(vertexData));

    // Culling must go by the clips' bounds, not by the mesh at rest.
    const [least, most] = ['min', 'max'].map(end => BABYLON.Vector3.FromArray(
        [0, 1, 2].map(axis => Math[end](...manifest.clips.map(clip => clip.bounds[end][axis])))));
    const matrices = new Float32Array(16 * count).map((_, i) => i % 16 % 5 === 0);
    const settings = new Float32Array(4 * count);
    const tints = new Float32Array(4 * count).fill(1);
    const buffers = [['matrix', matrices, 16], ['bakedVertexAnimationSettingsInstanced', settings, 4], ['instanceColor', tints, 4]];
    for (const mesh of meshes) {
        mesh.bakedVertexAnimationManager = manager;
        mesh.doNotSyncBoundingInfo = true;
        buffers.forEach(([kind, values, size]) => mesh.thinInstanceSetBuffer(kind, values, size, false));
    }
    let isStale = true;
    const bounds = new BABYLON.BoundingBox(least, most);
    scene.onBeforeRenderObservable.add(() => {
        if (isStale) {
            isStale = false;
            const [low, high] = [Infinity, -Infinity].map(end => new BABYLON.Vector3().setAll(end));
            for (let i = 0; i < count; ++i) {
                bounds.reConstruct(least, most, BABYLON.Matrix.FromArray(matrices, 16 * i));
                low.minimizeInPlace(bounds.minimumWorld);
                high.maximizeInPlace(bounds.maximumWorld);
            }
            meshes.forEach(mesh => mesh.buildBoundingInfo(low, high));
            meshes.forEach(mesh => buffers.forEach(([kind]) => mesh.thinInstanceBufferUpdated(kind)));
        }
        meshes.forEach(mesh => mesh.getBoundingInfo().update(mesh.computeWorldMatrix()));
    });

    // The manager counts frames differently in its first lap, and is then up to two off. So its clock starts later.
    const headStart = manager.time = 16 * Math.max(...manifest.clips.map(clip => clip.duration));

    // In a left-handed scene the loader mirrors the whole model, which must not mirror the instances' places too.
    const toScene = model.meshes[0].computeWorldMatrix(true).clone();
    const fromScene = toScene.clone().invert();

    const crowd = {
        manifest, manager, meshes,

        /** Seconds. Set it every frame. */
        get time() {
            return manager.time - headStart;
        },

        set time(seconds) {
            manager.time = seconds + headStart;
        },
        /** Places an instance, in the scene's own coordinates. */
        setInstance(index, matrix) {
            toScene.multiply(matrix).multiply(fromScene).copyToArray(matrices, 16 * index);
            isStale = true;
        },
        setTint(index, colour) {
            colour.toArray(tints, 4 * index);
            isStale = true;
        },
        /** Loops a clip in one `instance` or in all. `phase`, from 0 to 1, is where it starts now. */
        play(name, { instance, phase = 0, speed = 1 } = {}) {
            const clip = manifest.clips.find(own => own.name === name);
            if (!clip) {
                throw new Error(`the bake has no clip "${name}"`);
            }
            // The manager takes as long for a lap as for all the clip's rows, though it skips the first on later laps.
            const { firstFrame, frameCount, duration } = clip;
            const lapsPerSecond = speed / (duration || 1);
            const laps = phase - manager.time * lapsPerSecond;
            const own = [firstFrame, firstFrame + frameCount - 1, (laps - Math.floor(laps)) * (frameCount - 1), lapsPerSecond * frameCount];
            for (const index of instance === undefined ? Array(count).keys() : [instance]) {
                settings.set(own, 4 * index);
            }
            isStale = true;
        },
    };
    crowd.play(manifest.clips[0].name);
    return crowd;
}
