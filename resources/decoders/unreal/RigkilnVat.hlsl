// The body of a material's Custom node, which plays a bake that Rigkiln wrote with the unreal preset.
// rigkiln_import.py makes the node; see README-unreal.md.
//
// In: First, Second, Third (a page's textures); Layout, Streams (whose w is the mode), Least, Most; Now, Before, Fade;
//     Seconds, Lookup, Place, Facing, Along; Right and Up, which are the view's.
// Out: the offset, NewFacing and NewAlong, all in local space; and Colour, which is a cache's, or else white.

// A Custom node is the body of a function, so further functions must be members of a struct.
struct VatDecoder {
Texture2D first;
Texture2D second;
Texture2D third;
float4 vatLayout;
float4 vatStreams;
float4 vatMin;
float4 vatMax;
#define VAT_MODE int(vatStreams.w)

// A material has one page, so both clips of a fade lie in that.
float4 vatTexel(int page, int stream, int2 at) {
    return stream == 0 ? first.Load(int3(at, 0)) : (stream == 1 ? second.Load(int3(at, 0)) : third.Load(int3(at, 0)));
}

//@ play.glsl
#undef VAT_MODE
};
VatDecoder decoder;
decoder.first = First;
decoder.second = Second;
decoder.third = Third;
decoder.vatLayout = Layout;
decoder.vatStreams = Streams;
decoder.vatMin = Least;
decoder.vatMax = Most;

// A compact bake is in the axes and the unit of the mesh's file.
bool isCompact = Streams.w == 3;
float3 place = isCompact ? Place.xzy / 100 : Place;
float3 facing = isCompact ? Facing.xzy : Facing;
float3 along = isCompact ? Along.xzy : Along;
decoder.vatPlayInView(Now, Before, Fade, Seconds, Lookup, Right.xzy, Up.xzy, place, facing, along, Colour);
NewFacing = isCompact ? facing.xzy : facing;
NewAlong = isCompact ? along.xzy : along;
return (isCompact ? place.xzy * 100 : place) - Place;
