<?xml version="1.0" encoding="UTF-8"?>
<!-- The thumbnailer's types that shared-mime-info 2.2 does not have. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/vnd.collada+xml">
    <comment>Collada model</comment>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-spny">
    <comment>Spinney model</comment>
    <glob pattern="*.spny"/>
  </mime-type>
</mime-info>
