<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-jostle-recording">
    <comment>jostle recording</comment>
    <icon name="jostle"/>
    <glob pattern="*.jrec"/>
    <magic><match type="string" offset="0" value="\x89JREC\r\n\x1a"/></magic>
  </mime-type>
  <mime-type type="application/x-urdf+xml">
    <comment>URDF robot description</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.urdf"/>
  </mime-type>
</mime-info>
