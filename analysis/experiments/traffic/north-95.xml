<!-- For congested-sites.xml: takes 95% of both links into north. -->
<workload version="1">
  <traffic from="east0" to="north0" rate="475Mbps"/>
  <traffic from="east1" to="north1" rate="475Mbps"/>
  <traffic from="east2" to="north2" rate="475Mbps"/>
  <traffic from="east3" to="north3" rate="475Mbps"/>
  <traffic from="west0" to="north4" rate="475Mbps"/>
  <traffic from="west1" to="north5" rate="475Mbps"/>
  <traffic from="west2" to="north6" rate="475Mbps"/>
  <traffic from="west3" to="north7" rate="475Mbps"/>
</workload>
