// The materials of a Rigkiln bake for WebGLRenderer: three.js's own, with the decoder put into their vertex shaders.
import * as THREE from 'three';

const declarations = /* glsl */ `
uniform highp sampler2D vatPage0[3];
uniform highp sampler2D vatPage1[3];
uniform vec4 vatLayout;
uniform vec4 vatStreams;
uniform vec4 vatMin;
uniform vec4 vatMax;
uniform float vatTime;
attribute vec2 vatLookup;
attribute vec4 vatRow0; // The first three rows of the instance's matrix.
attribute vec4 vatRow1;
attribute vec4 vatRow2;
attribute vec4 vatNow;
attribute vec4 vatBefore;
attribute vec2 vatFade;
attribute vec4 vatTint;
varying vec4 vatTintVarying;

// three.js holds a texture bottom up.
vec4 vatFetch(highp sampler2D map, ivec2 at) {
    return texelFetch(map, ivec2(at.x, textureSize(map, 0).y - 1 - at.y), 0);
}

vec4 vatTexel(int page, int stream, ivec2 at) {
#ifdef VAT_TWO_PAGES
    if (page == 1) {
        return stream == 0 ? vatFetch(vatPage1[0], at) : (stream == 1 ? vatFetch(vatPage1[1], at) : vatFetch(vatPage1[2], at));
    }
#endif
    return stream == 0 ? vatFetch(vatPage0[0], at) : (stream == 1 ? vatFetch(vatPage0[1], at) : vatFetch(vatPage0[2], at));
}

//@ play.glsl

void main() {
    vec3 vatPlace = position;
    vec3 vatFacing = normal;
#ifdef USE_TANGENT
    vec3 vatAlong = tangent.xyz;
#else
    vec3 vatAlong = vec3(0);
#endif
    mat4x3 vatMatrix = transpose(mat3x4(vatRow0, vatRow1, vatRow2));
    mat3 vatView = transpose(mat3(modelViewMatrix) * mat3(vatMatrix));
    vec3 vatColour;
    vatPlayInView(vatNow, vatBefore, vatFade, vatTime, vatLookup, vatView[0], vatView[1], vatPlace, vatFacing, vatAlong, vatColour);
    vatTintVarying = vatTint * vec4(vatColour, 1);
`;

function patch(material, { mode, pages, values }, time) {
    material.defines = { ...material.defines, VAT_MODE: mode, VAT_TWO_PAGES: pages[0] !== pages[1] };
    material.onBeforeCompile = shader => {
        for (const [name, value] of Object.entries({ ...values, vatPage0: pages[0], vatPage1: pages[1] })) {
            shader.uniforms[name] = { value };
        }
        shader.uniforms.vatTime = time;
        shader.vertexShader = shader.vertexShader
            .replace('void main() {', declarations)
            .replace('#include <begin_vertex>', '$&\ntransformed = vatMatrix * vec4(vatPlace, 1);')
            .replace('#include <beginnormal_vertex>', `$&
                objectNormal = vatFacing * inverse(mat3(vatMatrix));
                #ifdef USE_TANGENT
                objectTangent = mat3(vatMatrix) * vatAlong;
                #endif`);
        shader.fragmentShader = shader.fragmentShader
            .replace('void main() {', 'varying vec4 vatTintVarying;\n$&')
            .replace('#include <color_fragment>', '$&\ndiffuseColor *= vatTintVarying;');
    };
    return material;
}

/** Makes a mesh play a bake. `binding` is from Vat.binding, and `clock` has uniforms for the time. */
export function addDecoder(mesh, binding, clock) {
    mesh.material = patch(mesh.material.clone(), binding, clock.now);
    mesh.customDepthMaterial = patch(new THREE.MeshDepthMaterial(), binding, clock.now);
    mesh.customDistanceMaterial = patch(new THREE.MeshDistanceMaterial(), binding, clock.now);
}
