// A pixel, a depth and an id for each time that a triangle came nearest. They go to many bins, so that threads seldom
// wait for one counter.
layout(std430, binding = 6) buffer Fragments {
    uint fragments[];
};

// The last place that was filled in each bin. It is cleared to all ones, which is one before the first.
layout(std430, binding = 9) buffer LastPlaces {
    uint lastPlaces[];
};

const uint binCount = 1021u; // A prime, so that no column of pixels crowds a bin.

const uint binChunk = 32u; // So many of a bin's fragments lie side by side, to be written and read together.

uint fragmentAt(uint bin, uint place) {
    return 3u * ((place / binChunk * binCount + bin) * binChunk + place % binChunk);
}
