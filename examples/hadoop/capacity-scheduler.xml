<?xml version="1.0"?>
<!-- For workloads/analytics.xml: the batch queue always leaves a tenth of the slots to the other. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>batch,default</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.capacity</name><value>70</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.maximum-capacity</name><value>90</value></property>
  <property><name>yarn.scheduler.capacity.root.batch.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>30</value></property>
</configuration>
