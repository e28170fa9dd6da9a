// Plays a Rigkiln bake with WebGPURenderer. Import this in place of rigkiln-vat.js; see README-threejs.md.
import * as THREE from 'three/webgpu';
import * as TSL from 'three/tsl';
import { VatCrowd as WebGlCrowd } from './rigkiln-vat.js';
import { decoderFor } from './rigkiln-vat-tsl.js';

export { loadVat } from './rigkiln-vat-loader.js';

const { attribute, vec3, vec4 } = TSL;

export class VatCrowd extends WebGlCrowd {
    addDecoder(mesh, binding, clock) {
        const play = decoderFor(binding);
        const [now, before] = [clock.now, clock.before].map(own => TSL.reference('value', 'float', own));
        const hasTangents = mesh.geometry.hasAttribute('tangent');
        const source = mesh.material;
        mesh.material = new (source.isMeshBasicMaterial ? THREE.MeshBasicNodeMaterial : THREE.MeshStandardNodeMaterial)().copy(source);
        const playedColour = TSL.varyingProperty('vec3', 'vatColour');
        mesh.material.colorNode = TSL.materialColor.mul(attribute('vatTint', 'vec4')).mul(vec4(playedColour, 1));
        mesh.material.positionNode = TSL.Fn(builder => {
            const rows = [0, 1, 2].map(row => attribute(`vatRow${row}`, 'vec4'));
            const placed = (vector, w) => vec3(...rows.map(row => row.dot(vec4(vector, w))));
            const view = [vec4(1, 0, 0, 0), vec4(0, 1, 0, 0)].map(axis => {
                const own = axis.mul(TSL.cameraViewMatrix).mul(TSL.modelWorldMatrix).toVar();
                return rows[0].xyz.mul(own.x).add(rows[1].xyz.mul(own.y)).add(rows[2].xyz.mul(own.z));
            });
            const poseAt = seconds => play(attribute('vatNow', 'vec4'), attribute('vatBefore', 'vec4'),
                attribute('vatFade', 'vec2'), seconds, attribute('vatLookup', 'vec2'), view,
                [TSL.positionGeometry, TSL.normalGeometry, hasTangents ? TSL.tangentGeometry.xyz : vec3(0)]);
            if (builder.needsPreviousData()) {
                TSL.positionPrevious.assign(placed(poseAt(before)[0], 1));
            }
            const [position, normal, tangent, colour] = poseAt(now);
            playedColour.assign(colour);
            // A normal takes the matrix's cofactors, so that it stays right under an uneven scale.
            const cofactors = rows.map((_, i) => rows[(i + 1) % 3].xyz.cross(rows[(i + 2) % 3].xyz));
            TSL.normalLocal.assign(vec3(...cofactors.map(row => row.dot(normal))).normalize());
            if (hasTangents) {
                TSL.tangentLocal.assign(placed(tangent, 0));
            }
            // three.js drops the code of variables that the result does not read, before it sees that the lighting does.
            return placed(position, 1).add(normal.add(tangent).mul(0));
        })();
    }
}
