<?xml version="1.0" encoding="UTF-8"?>
<!-- The kinds of file that the desktop entry names and shared-mime-info lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rigkiln">
    <comment>Rigkiln project</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.rigkiln.Rigkiln"/>
    <glob pattern="*.rigkiln"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX scene</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/x-vrm">
    <comment>VRM avatar</comment>
    <sub-class-of type="model/gltf-binary"/>
    <glob pattern="*.vrm"/>
  </mime-type>
  <mime-type type="model/x-md5mesh">
    <comment>MD5 mesh</comment>
    <glob pattern="*.md5mesh"/>
  </mime-type>
  <mime-type type="model/x-iqm">
    <comment>Inter-Quake model</comment>
    <glob pattern="*.iqm"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>Collada scene</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
</mime-info>
