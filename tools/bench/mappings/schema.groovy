schema.propertyKey('id').Bigint().create()
schema.propertyKey('year').Int().create()
