<result tool="T" timelimit="60 s"><run name="a"><column title="status" value="true"/><column title="cputime" value="1.5s"/></run></result>
