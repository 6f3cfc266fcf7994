<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.a.maximum-capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.b.queues</name><value>c,d</value></property>
  <property><name>yarn.scheduler.capacity.root.b.c.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.b.d.user-limit-factor</name><value>2</value></property>
</configuration>
