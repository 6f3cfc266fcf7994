<!-- For sdn-testbed.xml: takes 50% of a fast and a slow worker's links, both ways. -->
<workload version="1">
  <traffic from="i5-0" to="tk1-0" rate="50Mbps"/>
  <traffic from="tk1-0" to="i5-0" rate="50Mbps"/>
</workload>
