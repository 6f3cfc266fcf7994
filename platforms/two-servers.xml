<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Two servers of four VMs each, for workloads/two-users.xml. See docs/gmap.md. -->
<platform version="4.1">
  <cluster id="farm" prefix="server" suffix="" radical="0-1" speed="1Gf" core="4" bw="1Gbps" lat="0s">
    <prop id="slots" value="4"/>
    <prop id="heartbeat" value="0"/>
    <prop id="power-scale" value="1W"/>
  </cluster>
</platform>
