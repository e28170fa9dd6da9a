// The number of this group of threads, in a run that Kernel::folded has laid out in rows.
uint groupIndex() {
    return gl_WorkGroupID.y * 1024u + gl_WorkGroupID.x;
}
