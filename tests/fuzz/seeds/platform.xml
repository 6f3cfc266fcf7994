<platform version="4.1">
  <config><prop id="slots" value="2"/><prop id="network/model" value="CM02"/></config>
  <zone id="z" routing="Cluster">
    <host id="a" speed="1Gf,2Gf" pstate="1">
      <prop id="wattage_per_state" value="1:2:3, 4:5"/>
      <disk id="d" read_bw="1MBps" write_bw="1MBps"/>
    </host>
    <cabinet id="c" prefix="n" suffix="" radical="1-2,5" speed="1Gf" bw="1Gbps" lat="0"/>
    <link id="l" bandwidth="1Gbps" sharing_policy="SPLITDUPLEX"/>
    <host_link id="a" up="l_UP" down="l_DOWN"/>
    <trace id="t" periodicity="9">0 1e6
      5 2e6</trace>
    <trace_connect kind="BANDWIDTH" trace="t" element="l"/>
    <bypassRoute src="a" dst="n1"><link_ctn id="l" direction="UP"/></bypassRoute>
  </zone>
</platform>
