// The decoder of rigkiln-vat-glsl.js in three.js's node language. The names are the same, and that file explains them.
// A pose is an array of a position, a normal and a tangent. A look is a variable of a colour and a sprite's radius.
import { If, Loop, float, int, ivec2, mix, select, textureLoad, uint, uintBitsToFloat, uvec4, vec3, vec4 } from 'three/tsl';

const bitsOf = (word, first, count) => word.shiftRight(uint(first)).bitAnd(uint(2 ** count - 1));
const vatTriple = word => vec3(...[0, 10, 20].map(first => float(bitsOf(word, first, 10)))).sub(511);
const vatTurn = (q, v) => v.add(q.xyz.cross(q.xyz.cross(v).add(v.mul(q.w))).mul(2));
const byShorterWay = (a, b, share) => mix(a, select(a.dot(b).lessThan(0), b.negate(), b), share).normalize().toVar();
const variables = pose => pose.map(vector => vec3(vector).toVar());
const zeroPose = () => variables([0, 0, 0]);
const repeat = (name, end, body) => Loop({ start: uint(0), end, type: 'uint', name }, counters => body(counters[name]));

/** three.js holds a texture bottom up. */
const vatTexel = (map, at) => textureLoad(map, ivec2(at.x, int(map.image.height - 1).sub(at.y)));

function vatQuaternion(parameters) {
    const factor = float(2).div(parameters.dot(parameters).add(1));
    return vec4(parameters.mul(factor), factor.sub(1));
}

function vatStretch(scale, shear, [place, facing, along]) {
    const [x, y, z] = [vec3(scale.x, 0, 0), vec3(shear.x, scale.y, 0), vec3(shear.y, shear.z, scale.z)];
    const times = (columns, v) => columns[0].mul(v.x).add(columns[1].mul(v.y)).add(columns[2].mul(v.z));
    const size = scale.dot(scale).add(shear.dot(shear)).div(3).add(1e-12).sqrt();
    const signed = select(scale.x.mul(scale.y).mul(scale.z).lessThan(0), size.negate(), size);
    return [times([x, y, z], place), times([y.cross(z), z.cross(x), x.cross(y)], facing).div(signed), times([x, y, z], along)];
}

/** Reads one clip of a compact bake's page at one phase. */
class CompactClip {
    constructor(map, widthBits, clip, phase) {
        Object.assign(this, { map, widthBits, clip });
        const [count, stride, offset] = [0, 1, 2].map(i => this.word(clip.add(i)));
        const frame = index => clip.add(offset).add(index.mul(stride));
        const phaseAt = address => uintBitsToFloat(this.word(address.add(1)));
        const cell = uint(phase.mul(float(count.sub(1)))).min(count.sub(2)).toVar();
        const low = this.word(frame(cell).add(2));
        const high = this.word(frame(cell.add(1)).add(2));
        Loop(low.lessThan(high), () => {
            const middle = low.add(high).add(1).shiftRight(uint(1)).toVar();
            If(phaseAt(frame(middle)).lessThanEqual(phase), () => {
                low.assign(middle);
            }).Else(() => {
                high.assign(middle.sub(1));
            });
        });
        this.frames = [frame(low).toVar(), frame(low.add(1)).toVar()];
        const [start, end] = this.frames.map(phaseAt);
        this.share = phase.sub(start).div(end.sub(start).max(1e-12)).clamp(0, 1).toVar();
    }

    word(at) {
        const place = ivec2(int(bitsOf(at, 0, this.widthBits)), int(at.shiftRight(uint(this.widthBits))));
        const bytes = uvec4(vatTexel(this.map, place).mul(255).add(0.5)).toVar();
        return bytes.r.bitOr(bytes.g.shiftLeft(uint(8))).bitOr(bytes.b.shiftLeft(uint(16))).bitOr(bytes.a.shiftLeft(uint(24))).toVar();
    }

    fraction(at, depth) {
        const sum = vec3(0).toVar();
        const unit = float(1 / 511).toVar();
        repeat('level', depth, level => {
            sum.addAssign(vatTriple(this.word(at.add(level))).mul(unit));
            unit.divAssign(1022);
        });
        return sum;
    }

    header(track) {
        const [first, place] = [3, 4].map(i => this.word(this.clip.add(track.mul(2)).add(i)));
        const extent = uintBitsToFloat(place.shiftRight(uint(22)).shiftLeft(uint(21)));
        return { centre: vatTriple(first).mul(extent.div(8)).toVar(), extent, depth: first.shiftRight(uint(30)), place };
    }

    track(track) {
        const { centre, extent, depth, place } = this.header(track);
        return this.frames.map(frame => {
            const at = select(bitsOf(place, 21, 1).equal(1), this.clip, frame).add(bitsOf(place, 0, 21)).toVar();
            return centre.add(this.fraction(at, depth).mul(extent)).toVar();
        });
    }

    blended(track) {
        return mix(...this.track(track), this.share).toVar();
    }

    correction(track) {
        const { extent, depth, place } = this.header(track);
        const sum = this.blended(track);
        If(depth.equal(0).and(bitsOf(place, 21, 1).equal(0)), () => {
            const halves = this.frames.map(frame => {
                const word = this.word(frame.add(bitsOf(place, 1, 20)));
                const bits = bitsOf(word.shiftRight(bitsOf(place, 0, 1).mul(16)), 0, 16).toVar();
                return vec3(float(bits.mod(39)), float(bits.div(39).mod(39)), float(bits.div(1521))).div(19).sub(1);
            });
            sum.addAssign(mix(...halves, this.share).mul(extent));
        });
        return sum;
    }

    readPoint(block, isCorner, number) {
        const head = this.word(block);
        const depth = bitsOf(head, 24, 2).toVar();
        const hasColours = bitsOf(head, 26, 1).toVar();
        const isUsed = number.lessThan(bitsOf(head, 0, 24)).toVar();
        const entry = number.mul(uint(isUsed)).toVar();
        If(isCorner, () => {
            const group = this.clip.add(this.word(block.add(1))).add(entry.div(192).mul(65)).toVar();
            const triangle = this.word(group.add(1).add(entry.div(3).mod(64)));
            entry.assign(this.word(group).add(bitsOf(triangle.shiftRight(entry.mod(3).mul(10)), 0, 10)));
        });
        const words = depth.add(1).add(hasColours.mul(uint(isCorner))).toVar();
        const at = block.add(8).add(entry.mul(words)).toVar();
        const [x, y, z, extent, brightest, largest] = [2, 3, 4, 5, 6, 7].map(i => uintBitsToFloat(this.word(block.add(i))));
        const place = vec3(x, y, z).add(this.fraction(at, depth).mul(extent));

        const last = this.word(at.add(words).sub(1));
        const root = vec3(...[0, 8, 16].map(first => float(bitsOf(last, first, 8)))).div(255);
        const steps = bitsOf(last, 24, 8).toVar();
        repeat('digit', depth, i => {
            steps.assign(steps.shiftLeft(uint(2)).bitOr(bitsOf(this.word(at.add(i)), 30, 2)));
        });
        const radius = largest.mul(float(steps)).div(float(uint(256).shiftLeft(depth.mul(2)).sub(1)));
        const facing = mix(vec3(radius, float(steps).min(1), 0), vatTriple(this.word(at.add(depth))).div(511), float(isCorner));
        return variables([place, facing.mul(float(isUsed)), mix(vec3(1), root.mul(root).mul(brightest), float(hasColours))]);
    }

    playPoint(kind, which, rest, pose, look) {
        const slot = this.frames[1].sub(this.frames[0]).sub(1).sub(bitsOf(which, 24, 8)).toVar();
        const blocks = this.frames.map(frame => this.clip.add(this.word(frame.add(slot))).toVar());
        const later = mix(float(this.share.greaterThan(0.99)), this.share, float(bitsOf(this.word(blocks[0]), 27, 1))).toVar();
        const isCorner = kind.equal(1).toVar();
        const [before, after] = blocks.map(block => this.readPoint(block, isCorner, bitsOf(which, 0, 24)));
        const [centre, normal, colour] = before.map((vector, i) => mix(vector, after[i], later).toVar());
        pose[0].assign(centre.add(rest[0].mul(normal.x).mul(float(isCorner).oneMinus())));
        pose[1].assign(mix(rest[1].mul(normal.y), normal, float(isCorner)));
        pose[2].assign(rest[2]);
        look.assign(vec4(colour, normal.x.mul(float(kind.equal(3)))));
    }

    addShapes(head, shapes, pose) {
        const depth = bitsOf(head, 12, 2);
        repeat('shape', bitsOf(head, 14, 17), i => {
            const at = shapes.add(i.mul(depth.add(2))).toVar();
            const shape = this.word(at);
            const weight = this.blended(bitsOf(shape, 0, 15).div(3)).element(bitsOf(shape, 0, 15).mod(3));
            const scaled = (first, vector) => vector.mul(weight).mul(uintBitsToFloat(bitsOf(shape, first, 8).shiftLeft(uint(23))));
            pose[0].addAssign(scaled(16, this.fraction(at.add(1), depth)));
            const turn = scaled(24, this.fraction(at.add(1).add(depth), uint(1))).toVar();
            const turnsTangent = float(bitsOf(shape, 15, 1));
            pose[1].addAssign(turn.mul(turnsTangent.oneMinus()));
            pose[2].addAssign(turn.mul(turnsTangent));
        });
    }

    play(record, rest, look) {
        const head = this.word(record);
        const further = record.add(1).add(bitsOf(head, 0, 8)).toVar();
        const morphed = variables(rest);
        this.addShapes(head, this.word(further), morphed);
        further.addAssign(bitsOf(head, 14, 17).min(uint(1)));

        const sum = zeroPose();
        repeat('bone', bitsOf(head, 0, 8), k => {
            const influence = this.word(record.add(1).add(k));
            const bone = bitsOf(influence, 0, 16).toVar();
            const own = variables([morphed[0].sub(this.header(bone).centre), morphed[1], morphed[2]]);
            If(bitsOf(influence, 16, 1).equal(1), () => {
                const stretched = variables(vatStretch(this.blended(bone.add(3)).add(1), this.blended(bone.add(4)), own));
                own.forEach((vector, i) => vector.assign(stretched[i]));
            });
            const q = byShorterWay(...this.track(bone.add(2)).map(value => vatQuaternion(value).toVar()), this.share);
            const weight = float(influence.shiftRight(uint(17))).div(32767).toVar();
            const turning = mix(weight, float(k.equal(0)), float(bitsOf(head, 8, 1)));
            sum[0].addAssign(vatTurn(q, own[0]).add(this.blended(bone.add(1))).mul(weight));
            [1, 2].forEach(i => sum[i].addAssign(vatTurn(q, own[i]).mul(turning)));
        });
        sum.forEach((vector, i) => If(bitsOf(head, 9 + i, 1).equal(1), () => {
            vector.addAssign(this.correction(this.word(further)));
            further.addAssign(1);
        }));
        If(bitsOf(head, 31, 1).equal(1), () => {
            look.assign(vec4(this.blended(this.word(further)), 0));
        });
        If(bitsOf(head, 0, 8).equal(0), () => this.playPoint(bitsOf(head, 12, 2), this.word(record.add(1)), rest, sum, look));
        return sum;
    }
}

/** Returns vatPlayInView for a binding of the loader, which gives a pose and then the colour. Call that within a node function. */
export function decoderFor({ mode, pages, values: { vatLayout, vatStreams, vatMin, vatMax } }) {
    const nextFrame = ivec2(0, vatLayout.y);

    function vatPlayVertices(page, at, share, [place, facing, along]) {
        const between = (stream, own) => mix(...[own, own.add(nextFrame)].map(row => vatTexel(pages[page][stream], row).xyz), share);
        const normalRow = ivec2(0, page === 0 ? vatStreams.y : vatStreams.z);
        return [place.add(mix(vec3(vatMin.x, vatMin.y, vatMin.z), vec3(vatMax.x, vatMax.y, vatMax.z), between(0, at))),
            vatStreams.x > 1 ? between(1, at.add(normalRow)).mul(2).sub(1) : facing,
            vatStreams.x > 2 ? between(2, at).mul(2).sub(1) : along];
    }

    function vatPlayBones(page, influences, frame, share, rest) {
        const sum = zeroPose();
        for (const [bone, weight] of influences) {
            const texels = stream => [0, 1].map(later => vatTexel(pages[page][stream], ivec2(int(bone), frame.add(later))).toVar());
            const moved = mix(...texels(0), share).toVar();
            const q = byShorterWay(...texels(1), share);
            sum.forEach((vector, i) => vector.addAssign(vatTurn(q, rest[i]).mul(moved.w).add(i === 0 ? moved.xyz : 0).mul(weight)));
        }
        return sum;
    }

    function vatPlayClip(page, play, seconds, lookup, rest, look) {
        const bits = uint(play.y).toVar();
        const start = uint(play.x).mul(16).add(bitsOf(bits, 0, 4)).toVar();
        const laps = play.z.add(play.w.mul(seconds)).toVar();
        const phase = select(bitsOf(bits, 4, 1).equal(1), laps.fract(), laps.clamp(0, 1)).toVar();
        const own = ivec2(int(lookup.x.mul(vatLayout.x)), int(lookup.y.mul(vatLayout.y))).toVar();
        if (mode === 3) {
            return new CompactClip(pages[page][0], vatLayout.w, start, phase).play(uint(own.y.mul(vatLayout.x).add(own.x)).toVar(), rest, look);
        }
        const intervals = float(bits.shiftRight(uint(5))).sub(1);
        const before = phase.mul(intervals).floor().min(intervals.sub(1)).toVar();
        const share = phase.mul(intervals).sub(before).toVar();
        const frame = int(start).add(int(before)).toVar();
        if (mode === 0) {
            return vatPlayVertices(page, own.add(nextFrame.mul(frame)), share, rest);
        }
        if (mode === 1) {
            return vatPlayBones(page, [[lookup.x.mul(vatLayout.z).add(0.5).floor(), 1]], frame, share, rest);
        }
        const [bones, weights] = [own, own.add(nextFrame)].map(at => vatTexel(pages[page][2], at).toVar());
        return vatPlayBones(page, [...'xyzw'].map(k => [bones[k], weights[k]]), frame, share, rest);
    }

    return (now, before, fade, seconds, lookup, view, given) => {
        const rest = variables(given);
        const [right, up] = variables(view.map(axis => axis.normalize()));
        const inView = (page, play) => {
            const look = vec4(1, 1, 1, 0).toVar();
            const [place, facing, along] = vatPlayClip(page, play, seconds, lookup, rest, look);
            return [place.add(right.mul(rest[0].x).add(up.mul(rest[0].y)).sub(rest[0]).mul(look.w)),
                mix(facing, right.cross(up), float(look.w.greaterThan(0))), along, look.rgb];
        };
        const weight = fade.x.add(fade.y.mul(seconds)).clamp(0, 1).toVar();
        const pose = variables(inView(0, now));
        If(weight.lessThan(1), () => {
            inView(1, before).forEach((vector, i) => pose[i].assign(mix(vector, pose[i], weight)));
        });
        const facing = pose[1].add(vec3(0, 1e-10, 0)).normalize().toVar();
        return [pose[0], facing, pose[2].sub(facing.mul(facing.dot(pose[2]))).add(1e-10).normalize(), pose[3]];
    };
}
