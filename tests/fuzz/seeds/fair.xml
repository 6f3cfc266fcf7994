<allocations>
  <defaultQueueSchedulingPolicy>fifo</defaultQueueSchedulingPolicy>
  <userMaxAppsDefault>5</userMaxAppsDefault>
  <queue name="root">
    <queue name="office" type="parent">
      <minResources>4096 mb, 4 vcores</minResources>
      <maxResources>50%</maxResources>
      <queue name="reports"><weight>2</weight><maxResources>vcores=2, memory-mb=2048</maxResources></queue>
    </queue>
  </queue>
  <pool name="night"><minMaps>2</minMaps><minSharePreemptionTimeout>30</minSharePreemptionTimeout></pool>
  <user name="crawler"><maxRunningJobs>1</maxRunningJobs></user>
</allocations>
