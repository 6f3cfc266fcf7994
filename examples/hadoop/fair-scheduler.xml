<?xml version="1.0"?>
<!-- For workloads/analytics.xml: the user ops may take 20 map slots back from the batch queue. -->
<allocations>
  <pool name="batch">
    <weight>2</weight>
  </pool>
  <pool name="ops">
    <minMaps>20</minMaps>
    <minSharePreemptionTimeout>5</minSharePreemptionTimeout>
  </pool>
</allocations>
