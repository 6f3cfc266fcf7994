<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "http://simgrid.gforge.inria.fr/simgrid.dtd">
<!-- Two racks as MRSG's users wrote them: <AS>, power, numbers without units, and self-routes. -->
<platform version="3">
  <AS id="lab" routing="Full">
    <cluster id="old" prefix="old" suffix="" radical="0-2" router_id="old-top"
             power="2E9" bw="1.25E8" lat="5E-5"/>
    <cluster id="new" prefix="new" suffix="" radical="0-1" router_id="new-top"
             power="5E9" bw="1.25E8" lat="5E-5"/>
    <link id="trunk" bandwidth="1.25E9" latency="1E-4"/>
    <ASroute src="old" dst="old" gw_src="old-top" gw_dst="old-top"><link_ctn id="trunk"/></ASroute>
    <ASroute src="old" dst="new" gw_src="old-top" gw_dst="new-top"><link_ctn id="trunk"/></ASroute>
  </AS>
</platform>
