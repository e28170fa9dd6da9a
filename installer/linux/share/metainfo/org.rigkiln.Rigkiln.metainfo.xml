<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.rigkiln.Rigkiln</id>
  <name>Rigkiln</name>
  <summary>Inspect rigs and bake vertex animation textures</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Rigkiln loads character rigs, adds cloth, bakes them into vertex animation textures, and previews the result as a
      crowd on the GPU, beside a CPU reference. Every bake is read back and held against the rig.
    </p>
  </description>
  <launchable type="desktop-id">org.rigkiln.Rigkiln.desktop</launchable>
  <provides>
    <binary>rigkiln</binary>
    <mediatype>application/x-rigkiln</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
